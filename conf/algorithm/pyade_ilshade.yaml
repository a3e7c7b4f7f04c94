pyade_ilshade:
  name: pyade_ilshade
