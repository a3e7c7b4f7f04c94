# @package _global_
suite: barnes
