# RLDEFLA never restarts (its Table 5).
rldefla: {stagnation: null}
