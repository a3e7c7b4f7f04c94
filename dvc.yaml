# train -> evaluate -> statistics. The runs themselves are cached in RLDE_HOME, which DVC leaves alone,
# so a stage that reruns computes only what is missing.
vars:
  - conf/params.yaml
  - pipelines/rlde.yaml
  - pipelines/rldefla.yaml
  - pipelines/auto.yaml

stages:
  train:
    foreach: ${trainings}
    do:
      cmd: >-
        rlde train pipeline=${key} profile=${profile}
        output=outputs/${profile}/policies/${key}
      deps: [src, conf, pipelines]
      outs:
        - outputs/${profile}/policies/${key}

  evaluate:
    foreach: ${studies}
    do:
      cmd: >-
        rlde run experiment=${key} profile=${profile} report=false
        policy=outputs/${profile}/policies/${item.training}
        output=outputs/${profile}/studies/${key}
      deps:
        - src
        - conf
        - outputs/${profile}/policies/${item.training}
      outs:
        - outputs/${profile}/studies/${key}

  evaluate_untrained:
    foreach: ${untrained}
    do:
      cmd: rlde run experiment=${key} profile=${profile} report=false output=outputs/${profile}/studies/${key}
      deps: [src, conf]
      outs:
        - outputs/${profile}/studies/${key}

  tune:
    foreach: ${searches}
    do:
      cmd: >-
        rlde tune search=${key} profile=${profile} report=false
        policy=outputs/${profile}/policies/${item.training}
        output=outputs/${profile}/studies/${key}
      deps:
        - src
        - conf
        - outputs/${profile}/policies/${item.training}
      outs:
        - outputs/${profile}/studies/${key}

  statistics:
    cmd: rlde report outputs/${profile}/studies output=outputs/${profile}
    deps:
      - src
      - outputs/${profile}/studies
    outs:
      - outputs/${profile}/index.html
      - outputs/${profile}/tables
      - outputs/${profile}/figures
