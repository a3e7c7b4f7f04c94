# auto with a second survey in place of its L-SHADE around the best point.
auto: {recombining: false}
