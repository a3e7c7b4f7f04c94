# The RL-DE paper. `rlde reproduce` and dvc.yaml both read this list.
trainings:
  rlde: {algorithm: rlde}

studies:  # each is a file in conf/experiment, run with the policies of its training
  rlde_cec2017: {training: rlde}
  rlde_cec2022: {training: rlde}
