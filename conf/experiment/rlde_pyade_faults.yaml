# @package _global_
# Which of pyade's faults costs the RL-DE paper's baselines most? Each is mended alone, in the authors' setting.
defaults:
  - override /algorithm: [pyade_de, pyade_sade, pyade_shade, pyade_lshade, pyade_ilshade, pyade_jso, pyade_mpede]

title: pyade's baselines with one fault mended
suite: cec2017_opfunu
dimension: 30
quick: {functions: [4, 11, 23], seeds: 2}
seeds: 10
evals_per_dimension: 5000
population: 100
sweep:
  ablation:
    [mend_start, mend_repair, mend_crossover, mend_archive, mend_sampling, mend_adaptation, mend_schedules, mend_mutation]
