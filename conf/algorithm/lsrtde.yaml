lsrtde:
  name: lsrtde
