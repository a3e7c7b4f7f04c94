# A control: the network as it was before training.
rlde: {controller: untrained}
rldefla: {controller: untrained}
