"""Episodes over a training suite."""
