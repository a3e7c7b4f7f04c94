# @package _global_
# What each part of auto is worth, on a suite that it was tuned on.
defaults:
  - override /algorithm: [auto]

title: auto without each of its parts
suite: cec2014
dimension: [10, 30]
quick: {dimension: 10}
evals_per_dimension: 5000
seeds: 25
stored: {seeds: 8}
stop_when_solved: true
sweep:
  ablation: [no_steering, no_descent, no_scouts, no_recombination]
