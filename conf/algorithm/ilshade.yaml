ilshade:
  name: ilshade
