de_tabu:
  name: de_tabu
