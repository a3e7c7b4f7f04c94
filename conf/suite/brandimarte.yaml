# @package _global_
suite: brandimarte
