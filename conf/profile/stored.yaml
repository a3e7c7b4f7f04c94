# @package _global_
# The sizes in results/: the papers' own, except where an experiment or a search has a section `stored`.
