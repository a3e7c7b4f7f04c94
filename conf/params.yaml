# The profile that `dvc repro` runs: smoke, quick, stored or paper.
profile: quick
