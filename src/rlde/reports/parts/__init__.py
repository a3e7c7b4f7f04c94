"""The parts of a study's section. Each takes the study's record and comparisons, and yields blocks."""
