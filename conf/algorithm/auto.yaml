auto:
  name: auto
