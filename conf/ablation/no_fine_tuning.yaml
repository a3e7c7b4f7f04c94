# A control: RL-DE's policy stays as trained.
rlde: {fine_tune_every: null}
