# @package _global_
suite: cec2022_opfunu
