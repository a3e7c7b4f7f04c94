"""A study whose measures can be worked by hand, and the finding on a claim about it."""

from analysis.synthetic import make_study

from rlde.analysis.comparison import comparisons
from rlde.claims.claim import Claim
from rlde.claims.judge import Judge

OFFSETS = {"A": [0, 0, 0, 20], "B": [10, 10, 0, 10], "C": [20, 20, 0, 0]}  # on F1 to F4; the seeds add 1 to 5
PAPERS = {"numbers": {"friedman": "Table 5"}, "seeds": [1, 2, 3, 4, 5], "functions": {10: [1, 2, 3, 4]}}


def worked(**fields):
    return make_study(lambda label, f, _, seed: OFFSETS[label][f - 1] + seed, **PAPERS | fields)


def claim(**fields):
    return Claim(**{"paper": "A", "of": "A", "says": "", "source": "", "studies": ["demo"], "table": ""} | fields)


def finding(*studies, **fields):
    return Judge({study.record.name: (study.record, comparisons(study)) for study in studies})(claim(**fields))
