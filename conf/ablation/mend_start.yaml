# pyade's baselines, started uniformly in the box.
pyade_de: {start_near_origin: false}
pyade_sade: {start_near_origin: false}
pyade_shade: {start_near_origin: false}
pyade_lshade: {start_near_origin: false}
pyade_ilshade: {start_near_origin: false}
pyade_jso: {start_near_origin: false}
pyade_mpede: {start_near_origin: false}
