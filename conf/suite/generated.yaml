# @package _global_
suite: generated
