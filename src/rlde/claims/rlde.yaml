# The claims of the RL-DE paper (doi:10.1371/journal.pone.0347860). claim.py describes the keys.
paper: RL-DE
controls: rlde_controls
claims:
  - {says: RL-DE has the best mean rank on CEC2017, source: Table 5, table: friedman,
     studies: [rlde_cec2017], measure: mean_rank, printed: {10: 3.17, 30: 2.57, 50: 2.40, 100: 2.88}}
  - {says: RL-DE has the most first places, source: Tables 1–4, table: means,
     studies: [rlde_cec2017], measure: first_places, printed: {10: 11, 30: 12, 50: 13, 100: 14}}

  - {says: "RL-DE beats DE, SaDE, SHADE, iL-SHADE and MPEDE over the suite", source: Table 6, table: wilcoxon,
     studies: [rlde_cec2017], measure: signed_rank, rivals: [DE, SaDE, SHADE, iL-SHADE, MPEDE], printed: {10: 1}}
  - {says: RL-DE beats all seven rivals over the suite, source: Tables 7 and 8, table: wilcoxon,
     studies: [rlde_cec2017], measure: signed_rank, printed: {30: 1, 50: 1}}
  - {says: "RL-DE beats DE, L-SHADE, iL-SHADE and jSO over the suite", source: Table 9, table: wilcoxon,
     studies: [rlde_cec2017], measure: signed_rank, rivals: [DE, L-SHADE, iL-SHADE, jSO], printed: {100: 1}}

  - {says: RL-DE beats DE on most functions, source: Table 10, table: welch,
     studies: [rlde_cec2017], measure: welch_wins, rivals: [DE], printed: [0.704, 0.815]}
  - {says: RL-DE never loses to DE, source: Table 10, table: welch,
     studies: [rlde_cec2017], measure: welch_losses, rivals: [DE], printed: 0}
  - {says: RL-DE beats each adaptive rival on many functions, source: Table 10, table: welch,
     studies: [rlde_cec2017], measure: welch_wins, rivals: [SaDE, "*SHADE", jSO, MPEDE], printed: [0.444, 0.704]}
  - {says: RL-DE beats L-SHADE on many functions, source: Table 10, table: welch,
     studies: [rlde_cec2017], measure: welch_wins, rivals: [L-SHADE], printed: {10: 0.444, 50: 0.704, 100: 0.679}}
  - {says: RL-DE never loses to L-SHADE or iL-SHADE, source: Table 10, table: welch,
     studies: [rlde_cec2017], measure: welch_losses, rivals: [L-SHADE, iL-SHADE], printed: {50: 0, 100: 0}}

  - {says: RL-DE has the best mean rank on CEC2022, source: section 4.1, table: friedman,
     studies: [rlde_cec2022], measure: mean_rank, field: [SaDE, "*SHADE", jSO, MPEDE], printed: {10: null, 20: null}}
  - {says: RL-DE is among the quickest early in a run on its F23, source: Figs 4–7, table: convergence_30,
     studies: [rlde_cec2017], untestable: The paper does not say how early.}
  - {says: "RL-DE takes 20% to 73% more time than SHADE, for a performance-cost ratio of 0.68", source: Table 11,
     table: times, studies: [rlde_cec2017], untestable: "These times belong to the authors' Python program."}

  - {says: RL-DE ranks ahead of each of its ablations, source: Table 12, table: contrasts_30,
     studies: [rlde_ablation], measure: mean_rank, printed: 1.25}
  # The paper's sizes of these effects are for a few functions that it picks, so only their signs are tested.
  - {says: RL-DE is worse without L-BFGS, source: Table 12, table: contrasts_30,
     studies: [rlde_ablation], measure: change, rivals: ["* no_refiner"]}
  - {says: RL-DE is worse without its two stages, source: Table 12, table: contrasts_30,
     studies: [rlde_ablation], measure: change, rivals: ["* no_phases"]}
  - {says: "RL-DE is worse with SHADE's adaptation in place of its policy", source: Table 12, table: contrasts_30,
     studies: [rlde_ablation], measure: change, rivals: ["* no_policy"]}
  - {says: RL-DE is worse without its archive, source: Table 12, table: contrasts_30,
     studies: [rlde_ablation], measure: change, rivals: ["* no_archive"]}

  - {says: The best probability of L-BFGS is 0.2, source: Table 13, table: sweep_refine_probability_30,
     studies: [rlde_sensitivity], measure: mean_rank, of: RL-DE refine_probability=0.2, field: ["* refine_probability=*"]}
  - {says: The best start of L-BFGS is 0.9, source: Table 14, table: sweep_refine_from_30,
     studies: [rlde_sensitivity], measure: mean_rank, of: RL-DE refine_from=0.9, field: ["* refine_from=*"], printed: 1.72}
  - {says: The best switch of stages is 0.5, source: Table 15, table: sweep_stage_switch_30,
     studies: [rlde_sensitivity], measure: mean_rank, of: RL-DE stage_switch=0.5, field: ["* stage_switch=*"], printed: 1.96}

  # The decoder as printed cannot choose machines, so each job-shop claim is also tried with one that can.
  - &gap
    {says: "RL-DE's makespans on MK01–08 beat jSO's and SHADE's", source: Table 16, table: makespan_printed,
     studies: [rlde_jobshop], variant: printed, functions: [1, 2, 3, 4, 5, 6, 7, 8], measure: gap,
     field: [jSO, SHADE], printed: 0.048}
  - {<<: *gap, says: "The same, with a working decoder", variant: earliest_finish, table: makespan_earliest_finish}
  - &large
    {says: "RL-DE's makespans on MK10–15 beat jSO's", source: Table 16, table: makespan_printed,
     studies: [rlde_jobshop], variant: printed, functions: [10, 11, 12, 13, 14, 15], measure: gap, field: [jSO]}
  - {<<: *large, says: "The same, with a working decoder", variant: earliest_finish, table: makespan_earliest_finish}
  - &load
    {says: "RL-DE's machine loads are lower than jSO's and SHADE's", source: Table 17, table: load_printed,
     studies: [rlde_jobshop], variant: printed, measure: load, field: [jSO, SHADE]}
  - {<<: *load, says: "The same, with a working decoder", variant: earliest_finish, table: load_earliest_finish}
  - {<<: *gap, says: "CP beats RL-DE on MK01–08 (ours has 60 s, not 300)", studies: [rlde_jobshop_solvers, rlde_jobshop],
     variant: earliest_finish, table: makespan_earliest_finish, of: CP-SAT, field: [RL-DE], printed: 0.0143}
  - {says: RL-DE is 11 times as fast as the MILP, source: section 5.4.2, table: makespan_earliest_finish,
     studies: [rlde_jobshop_solvers], untestable: "It sets the authors' Python program against a 30-minute limit on Gurobi."}

  - &part
    {says: Schedules are worse without the archive, source: Table 18, table: contrasts_0,
     studies: [rlde_jobshop_ablation], measure: change, rivals: ["* no_archive"], printed: 0.103}
  - {<<: *part, says: Schedules are worse without the two stages, rivals: ["* no_phases"], printed: 0.074}
  - {<<: *part, says: Schedules are worse without the policy, rivals: ["* no_policy"], printed: 0.059}
  - {<<: *part, says: Schedules are worse without refinement, rivals: ["* no_refiner"], printed: 0.044}
  - {<<: *part, says: "With a working decoder, they are worse without any one of these", rivals: null,
     studies: [rlde_jobshop_ablation_working], printed: [0.044, 0.103]}
