random_search:
  name: random_search
