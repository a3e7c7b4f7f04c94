# @package _global_
suite: dauzere
