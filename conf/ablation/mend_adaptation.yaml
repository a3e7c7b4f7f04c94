# pyade's baselines without their faults in learning from successes.
pyade_sade: {odds_as_probability: false}
pyade_shade: {unweighted_F: false}
pyade_ilshade: {average_with_last: false}
pyade_jso: {average_with_last: false, memory: 5, initial_F: 0.3}
pyade_mpede: {random_reward: false, equal_groups: false}
