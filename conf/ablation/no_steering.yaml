# auto whose F and CR ignore the population's diversity.
auto: {F_lag: 0, CR_lag: 0}
