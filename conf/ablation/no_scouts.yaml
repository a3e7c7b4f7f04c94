# auto without CMA-ES and the descents that find its starts.
auto: {scouting: [0, 0, 0]}
