sade:
  name: sade
