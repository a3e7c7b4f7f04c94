# RLDEFLA's walks keep Eq. 8's step and a constant length (its Table 5).
rldefla: {step_rule: tenth, walk_length: constant}
