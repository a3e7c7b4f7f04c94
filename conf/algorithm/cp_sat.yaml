cp_sat:
  name: cp_sat
