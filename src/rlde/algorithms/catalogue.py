"""Every algorithm, by name."""

from typing import Any

from rlde.algorithms.auto import Auto
from rlde.algorithms.base import Algorithm
from rlde.algorithms.de import DE
from rlde.algorithms.dedqn import DEDQN
from rlde.algorithms.dflde import DFLDE
from rlde.algorithms.flde import FLDE
from rlde.algorithms.ilshade import ILSHADE
from rlde.algorithms.jade import JADE
from rlde.algorithms.jso import JSO
from rlde.algorithms.lshade import LSHADE
from rlde.algorithms.lsrtde import LSRTDE
from rlde.algorithms.mpede import MPEDE
from rlde.algorithms.pyade.de import PyadeDE
from rlde.algorithms.pyade.ilshade import PyadeILSHADE, PyadeJSO
from rlde.algorithms.pyade.mpede import PyadeMPEDE
from rlde.algorithms.pyade.sade import PyadeSaDE
from rlde.algorithms.pyade.shade import PyadeLSHADE, PyadeSHADE
from rlde.algorithms.rlde import RLDE
from rlde.algorithms.rlde_released import ReleasedRLDE
from rlde.algorithms.rldefla import RLDEFLA
from rlde.algorithms.rlhpsde import RLHPSDE
from rlde.algorithms.sade import SaDE
from rlde.algorithms.shade import SHADE
from rlde.errors import unknown

_ALL: list[type[Algorithm]] = [
    *(DE, JADE, SaDE, SHADE, LSHADE, ILSHADE, JSO, MPEDE, LSRTDE),
    *(FLDE, DFLDE, DEDQN, RLHPSDE, RLDEFLA, RLDE, ReleasedRLDE, Auto),
    *(PyadeDE, PyadeSaDE, PyadeSHADE, PyadeLSHADE, PyadeILSHADE, PyadeJSO, PyadeMPEDE),
]
ALGORITHMS = {algorithm.name: algorithm for algorithm in _ALL}


def list_algorithms() -> list[str]:
    """The names that `minimize` and `rlde run` accept."""
    return list(ALGORITHMS)


def configure(name: str, /, **settings: Any) -> Algorithm:
    if name not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return ALGORITHMS[name](**settings)
