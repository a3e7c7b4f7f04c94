jade:
  name: jade
