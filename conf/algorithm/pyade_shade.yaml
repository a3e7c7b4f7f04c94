pyade_shade:
  name: pyade_shade
