# A control: the network as it was before training.
rlde: {controller: untrained}
rldefla: {controller: untrained}
rlde_jobshop: {controller: untrained}
