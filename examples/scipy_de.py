"""SciPy's differential evolution, wrapped. The objective ends the run when the budget is spent."""

from scipy.optimize import differential_evolution


def scipy_de(objective, rng, strategy="best1bin", popsize=15):
    differential_evolution(
        lambda X: objective(X.T),  # SciPy's batches have a point in each column
        objective.bounds,
        strategy=strategy,
        popsize=popsize,
        rng=rng,
        maxiter=objective.budget,
        tol=0,
        polish=False,
        vectorized=True,
        updating="deferred",
    )
