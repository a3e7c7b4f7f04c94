# @package _global_
# Minutes on a laptop: every function and the full budgets, with fewer seeds, dimensions and epochs.
seeds: 5
dimension: ${quick_dimension}
training:
  rlde: {epochs: 3}
  rldefla: {epochs: 8}
  flde: {epochs: 3}
  dflde: {epochs: 2}
  dedqn: {epochs: 1}
  rlhpsde: {epochs: 3}
