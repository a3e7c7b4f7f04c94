# The defaults of `rlde tune`.
defaults:
  - _self_
  - search: null
  - profile: null

algorithm: lshade
suite: cec2014  # not a suite that the papers test on
held_out: cec2022
trials: 100
quick: {dimension: null, functions: null, variants: null}
tuning: {}
