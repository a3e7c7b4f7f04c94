# RL-DE with the second stage's mutation throughout (its Table 12).
rlde: {stage_switch: 0}
rlde_jobshop: {stage_switch: 0}
