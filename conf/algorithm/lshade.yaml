lshade:
  name: lshade
