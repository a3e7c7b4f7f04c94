# @package _global_
# The rest of that comparison: methods that need no decoder. HiGHS stands in for the paper's Gurobi and CPLEX.
defaults:
  - override /algorithm: [de_tabu, cp_sat, milp, spt]

title: Solvers and a dispatching rule
suite: brandimarte
quick: {suite: generated, variants: earliest_finish, seeds: 1}
makespan_weight: 0.5  # against the largest load; our copy of the paper does not give its weights
variants: earliest_finish  # unused
seeds: 1
seconds: ${time_limit}  # the paper gave CP-SAT 300 s and the MILP 1,800 s

paper: RL-DE
numbers: {makespan_earliest_finish: Table 16, load_earliest_finish: Table 17}
