pyade_jso:
  name: pyade_jso
