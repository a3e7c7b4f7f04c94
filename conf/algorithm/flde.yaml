flde:
  name: flde
