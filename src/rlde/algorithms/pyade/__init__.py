"""The RL-DE paper's baselines as they ran: with the faults of the library pyade (github.com/xKuZz/pyade, 32bb97b)."""
