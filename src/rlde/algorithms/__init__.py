"""A short file for each algorithm, the catalogue, and `minimize`."""
