# @package _global_
suite: generated_training
