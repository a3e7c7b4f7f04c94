"""A DE variant on rlde's operators: L-SHADE that mixes in rand/1 early on, and restarts its worst."""

from rlde.operators import Memory, Population


def my_de(objective, rng, population=100, p=0.1, patience=30):
    """`objective` counts the evaluations, `rng` is a NumPy generator, and the rest are settings."""
    pop, memory = Population(objective, population, archive_rate=1.0), Memory(6)
    stagnant = 0
    while objective.remaining:
        best = pop.f[0]
        F, CR = memory.sample(pop)
        exploring = rng.random() < 0.5 - objective.progress
        pop.step("rand/1" if exploring else "current-to-pbest/1", F, CR, p)
        memory.update(pop)

        stagnant = 0 if pop.f[0] < best else stagnant + 1
        if stagnant > patience:
            pop.restart(len(pop) // 10)
            stagnant = 0
        pop.shrink(final_size=4)
