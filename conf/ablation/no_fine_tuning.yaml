# A control: RL-DE's policy stays as trained.
rlde: {fine_tune_every: null}
rlde_jobshop: {fine_tune_every: null}
