# The RLDEFLA paper. `rlde reproduce` and dvc.yaml both read this list.
trainings:
  rldefla: {algorithm: "[rldefla,flde,dflde,dedqn,rlhpsde]"}

studies:  # each is a file in conf/experiment, run with the policies of its training
  rldefla_cec2021: {training: rldefla}
  rldefla_cec2022: {training: rldefla}
  rldefla_cec2020: {training: rldefla}
