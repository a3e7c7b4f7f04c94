# @package _global_
# The whole pipeline made small, to show that it runs. Its numbers mean little.
seeds: 2
dimension: 10
functions: [1, 4, 7, 10]
training:
  rlde: {epochs: 2, trajectories: 2}
