# @package _global_
# Full size: each experiment as its file describes it, and full-length training.
