# @package _global_
suite: cec2021
