rlde:
  name: rlde
