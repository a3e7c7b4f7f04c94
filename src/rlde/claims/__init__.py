"""The papers' claims as data, and the verdict that studies give on each."""
