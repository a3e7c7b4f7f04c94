# @package _global_
# A test of auto, at the competition's budgets. It was never tuned on this suite.
defaults:
  - override /algorithm: [auto, jso, lsrtde, rdex, arrde]

title: auto and the strongest DE variants
suite: cec2020
dimension: [5, 10]
quick: {dimension: 5}
seeds: 25
stop_when_solved: true  # the competition's rule
