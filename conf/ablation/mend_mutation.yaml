# pyade's baselines without their faults in the mutation's formula and donors.
pyade_sade: {donors_from_group: false}
pyade_jso: {cap_pbest_weight: false}
pyade_mpede: {without_base: false}
