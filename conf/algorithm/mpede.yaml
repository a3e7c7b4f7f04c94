mpede:
  name: mpede
