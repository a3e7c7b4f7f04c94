# @package _global_
dimension: null  # every dimension of the suite
