# @package _global_
# A test of auto, at the competition's budget. It was never tuned on this suite.
defaults:
  - override /algorithm: [auto, jso, lsrtde, rdex, arrde]

title: auto and the strongest DE variants
suite: cec2017
dimension: [10, 30, 50]
quick: {dimension: 10}
seeds: 25
stop_when_solved: true  # the competition's rule
