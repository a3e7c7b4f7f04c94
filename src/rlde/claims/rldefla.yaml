# The claims of the RLDEFLA paper. claim.py describes the keys.
paper: RLDEFLA
controls: rldefla_controls
claims:
  - {says: RLDEFLA has the best CEC2021 score S21, source: Table 6, table: score_2021,
     studies: [rldefla_cec2021], measure: S21, printed: 91.80}
  - {says: RLDEFLA has the best rank score S2, source: Table 6, table: score_2021,
     studies: [rldefla_cec2021], measure: S2, printed: 50}
  - {says: SHADE has the best error score S1, source: Table 6, table: score_2021,
     studies: [rldefla_cec2021], measure: S1, of: SHADE, printed: 50}
  - {says: "RLDEFLA's CEC2022 score S22 beats its four learned rivals'", source: Table 7, table: score_2022,
     studies: [rldefla_cec2022], measure: S22, rivals: [FLDE, DFLDE, DEDQN, RLHPSDE], printed: 271610}
  - {says: L-SHADE has the best S22, source: Table 7, table: score_2022,
     studies: [rldefla_cec2022], measure: S22, of: L-SHADE, printed: 323381}
  - {says: "SHADE's S22 beats RLDEFLA's", source: Table 7, table: score_2022,
     studies: [rldefla_cec2022], measure: S22, of: SHADE, rivals: [RLDEFLA], printed: 277297}

  - {says: RLDEFLA has the best average rank on CEC2021, source: Fig 7, table: friedman,
     studies: [rldefla_cec2021], measure: mean_rank, printed: {10: 3.06, 20: 2.78}}
  - {says: RLDEFLA has the best average rank on CEC2022, source: Fig 7, table: friedman,
     studies: [rldefla_cec2022], measure: mean_rank, printed: {10: 3.25, 20: 3.17}}
  - {says: RLDEFLA has the best average rank on CEC2020, source: Fig 9, table: friedman,
     studies: [rldefla_cec2020], measure: mean_rank, printed: {5: null, 10: null, 15: null, 20: null}}

  - {says: RLDEFLA beats JADE on most of CEC2021, source: Fig 8, table: rank_sum,
     studies: [rldefla_cec2021], measure: wins, rivals: [JADE], printed: {10: 28}}
  - {says: RLDEFLA beats JADE on most of CEC2022, source: Fig 8, table: rank_sum,
     studies: [rldefla_cec2022], measure: wins, rivals: [JADE], printed: {10: 8}}
  - {says: RLDEFLA has more wins than losses against each rival on CEC2021, source: Fig 8, table: rank_sum,
     studies: [rldefla_cec2021], measure: wins, printed: {10: null, 20: null}}
  - {says: RLDEFLA has more wins than losses against each rival but L-SHADE on CEC2022, source: Fig 8, table: rank_sum,
     studies: [rldefla_cec2022], measure: wins, rivals: [JADE, SHADE, FLDE, DFLDE, DEDQN, RLHPSDE], printed: {10: null}}
  - {says: RLDEFLA has more wins than losses against each rival on CEC2022, source: Fig 8, table: rank_sum,
     studies: [rldefla_cec2022], measure: wins, printed: {20: null}}
  - {says: RLDEFLA has more wins than losses against each rival on CEC2020, source: Fig 10, table: rank_sum,
     studies: [rldefla_cec2020], measure: wins, printed: {5: null, 10: null, 15: null, 20: null}}

  # The text gives only the range of the seven ablations' effects.
  - &part
    {says: RLDEFLA is worse without its timing of walks, source: Table 5, table: contrasts_10, measure: change,
     studies: [rldefla_ablation_cec2021, rldefla_ablation_cec2022], rivals: ["* no_timing"], printed: [0.0725, 0.3457]}
  - {<<: *part, says: RLDEFLA is worse without its step size, rivals: ["* no_step_size"]}
  - {<<: *part, says: RLDEFLA is worse without its restarts, rivals: ["* no_restart"]}
  - {<<: *part, says: RLDEFLA is worse without any two or all three, rivals: ["*+*"]}

  - {says: "The paper's tuned settings beat its initial ones", source: Table 4, table: contrasts_10, measure: change,
     studies: [rldefla_search_on_cec2021, rldefla_search_on_cec2022], of: RLDEFLA published, field: ["* initial"]}
  - {says: "They are the best settings: our search's are worse", source: Table 4, table: search_settings, measure: change,
     studies: [rldefla_search_on_cec2021, rldefla_search_on_cec2022], of: RLDEFLA published, field: ["* tuned"]}
  - {says: Most changes to one setting make RLDEFLA worse, source: Fig 6, table: sensitivity_10, measure: change,
     studies: [rldefla_sensitivity_cec2021, rldefla_sensitivity_cec2022], most: true}
  - &retuned
    {says: "Tuned on CEC2022 alone, RLDEFLA has the best score there", source: section 4.3.3, table: search_settings,
     studies: [rldefla_search_cec2022_on_cec2022, rldefla_cec2022], measure: S22, of: RLDEFLA tuned,
     field: [JADE, SHADE, L-SHADE, FLDE, DFLDE, DEDQN, RLHPSDE], printed: {10: 175142, 20: 168445}}
  - {<<: *retuned, says: "So tuned, it has more wins than losses against L-SHADE", source: section 4.3.4,
     measure: wins, field: [L-SHADE], printed: {10: 3}}
