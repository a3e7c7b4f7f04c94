# RL-DE without its archive (its Table 12).
rlde: {archive: false}
rlde_jobshop: {archive: false}
