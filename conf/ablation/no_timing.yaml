# RLDEFLA walks by the clock, not when Eq. 23 fires (its Table 5).
rldefla: {timing: interval}
