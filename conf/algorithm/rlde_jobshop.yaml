rlde_jobshop:
  name: rlde_jobshop
