# auto without BFGS, whether first, last or for its scouts.
auto: {opening: [0, 0, 0], polishing: [0, 0, 0], probes: [0, 0, 0], reserve: 0}
