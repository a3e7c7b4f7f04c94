# pyade's iL-SHADE and jSO with a falling p, and limits on F and CR that follow the budget.
pyade_ilshade: {rising_p: false, limits_by_generation: false}
pyade_jso: {rising_p: false, limits_by_generation: false}
