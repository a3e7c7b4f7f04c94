# pyade's baselines without their faults in drawing F and CR.
pyade_sade: {keep_F: false}
pyade_shade: {redraw_large_F: false, zero_full_CR: false}
pyade_lshade: {redraw_large_F: false, zero_full_CR: false}
pyade_ilshade: {redraw_large_F: false}
