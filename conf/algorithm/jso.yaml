jso:
  name: jso
