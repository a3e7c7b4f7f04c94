spt:
  name: spt
