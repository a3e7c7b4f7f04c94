pyade_lshade:
  name: pyade_lshade
