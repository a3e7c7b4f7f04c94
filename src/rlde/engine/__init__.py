"""The parts of differential evolution that every algorithm shares."""
