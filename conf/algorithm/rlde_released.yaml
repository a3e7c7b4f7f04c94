rlde_released:
  name: rlde_released
