# The RLDEFLA paper. `rlde reproduce` and dvc.yaml both read this list.
trainings:  # each makes the policies that its studies and searches need
  rldefla: RLDEFLA and its four learned rivals

studies:  # each is a file in conf/experiment
  rldefla_cec2021: {training: rldefla}
  rldefla_cec2022: {training: rldefla}
  rldefla_cec2020: {training: rldefla}
  rldefla_ablation_cec2021: {training: rldefla}
  rldefla_ablation_cec2022: {training: rldefla}
  rldefla_controls: {training: rldefla}
  rldefla_sensitivity_cec2021: {training: rldefla}
  rldefla_sensitivity_cec2022: {training: rldefla}

searches:  # each is a file in conf/search
  rldefla_search: {training: rldefla}
  rldefla_search_cec2022: {training: rldefla}
