pyade_mpede:
  name: pyade_mpede
