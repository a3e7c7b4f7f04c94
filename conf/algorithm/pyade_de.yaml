pyade_de:
  name: pyade_de
