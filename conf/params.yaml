# The profile that `dvc repro` runs: smoke, quick or paper.
profile: quick
