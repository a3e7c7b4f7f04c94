# pyade's baselines with our baselines' bound repair, in place of clipping.
pyade_de: {repair: midpoint}
pyade_sade: {repair: redraw}
pyade_shade: {repair: midpoint}
pyade_lshade: {repair: midpoint}
pyade_ilshade: {repair: midpoint}
pyade_jso: {repair: midpoint}
pyade_mpede: {repair: midpoint}
