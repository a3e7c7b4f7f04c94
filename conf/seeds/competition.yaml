# @package _global_
seeds: null  # as many runs as the suite's competition asks for
