# @package _global_
suite: cec2017_opfunu
