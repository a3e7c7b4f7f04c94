de:
  name: de
