rldefla:
  name: rldefla
