# RL-DE with SHADE's adaptation in place of PG-Tuner (its Table 12).
rlde: {controller: shade}
rlde_jobshop: {controller: shade}
