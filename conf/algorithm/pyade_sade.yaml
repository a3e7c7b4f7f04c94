pyade_sade:
  name: pyade_sade
