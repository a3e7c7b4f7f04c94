# RL-DE without LB-Refiner (its Table 12).
rlde: {refine_probability: 0}
rlde_jobshop: {refine_probability: 0}
