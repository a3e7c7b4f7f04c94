# pyade's baselines with a forced coordinate in every trial.
pyade_de: {force_members: false}
pyade_sade: {force_members: false}
pyade_shade: {force_members: false}
pyade_lshade: {force_members: false}
pyade_ilshade: {force_members: false}
pyade_jso: {force_members: false}
pyade_mpede: {force_members: false}
