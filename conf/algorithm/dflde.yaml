dflde:
  name: dflde
