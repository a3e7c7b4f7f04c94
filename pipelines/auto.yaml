# auto beside the strongest DE variants. These need minionpy, so `rlde reproduce` runs them only with pipeline=auto.
untrained:  # each is a file in conf/experiment
  auto_cec2017: {training: auto}
  auto_cec2017_short: {training: auto}
  auto_cec2022: {training: auto}
  auto_cec2020: {training: auto}
  auto_ablation: {training: auto}
