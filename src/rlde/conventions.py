"""What the engine and the analysis must agree on."""

SOLVED = 1e-8  # errors below this count as zero, as in the CEC competitions
PURPOSES = ("trials", "walks", "restarts", "refinement")  # what evaluations are spent on
