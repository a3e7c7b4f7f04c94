rlhpsde:
  name: rlhpsde
