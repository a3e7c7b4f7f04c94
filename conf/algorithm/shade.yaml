shade:
  name: shade
