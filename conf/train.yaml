# The defaults of `rlde train`, which remake the shipped policies. A training's own live with its code.
defaults:
  - _self_
  - profile: null

algorithm: rlde
dimension: [10, 20, 30, 50, 100]
quick_dimension: [10, 30]  # under profile=quick
training: {}
