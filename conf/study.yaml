# The defaults of `rlde run`. Later entries beat earlier ones, and the command line beats them all.
# An algorithm's defaults are its authors', and live with its code.
defaults:
  - _self_
  - algorithm: [rlde, lshade]
  - experiment: null
  - profile: null
  - suite: null
  - dimension: null
  - seeds: null

suite: cec2017
dimension: 10
quick: {dimension: 10, functions: null, variants: null}  # under profile=quick
seeds: 30
time_limit: 60  # seconds, for job-shop solvers
sweep: {}
one_at_a_time: false
training: {}
tuning: {}
