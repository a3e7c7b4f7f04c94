# rlde run config=examples/my_study.yaml. Paths count from this file's folder.
algorithm:
  mine: {function: "my_de.py:my_de", label: My DE, patience: 50}
  scipy: {function: "scipy_de.py:scipy_de", label: SciPy}
  lshade:
suite: cec2022
dimension: 10
max_evals: 50000
seeds: 10
