dedqn:
  name: dedqn
