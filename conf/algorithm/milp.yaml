milp:
  name: milp
