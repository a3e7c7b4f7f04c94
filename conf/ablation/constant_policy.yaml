# A control: always the trained policy's mean action, or its most frequent advice.
rlde: {controller: constant}
rldefla: {controller: constant}
rlde_jobshop: {controller: constant}
