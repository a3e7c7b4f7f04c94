# A control: uniformly random decisions.
rlde: {controller: random}
rldefla: {controller: random}
rlde_jobshop: {controller: random}
