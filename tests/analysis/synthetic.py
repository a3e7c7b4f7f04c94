"""Made-up studies, for the tests of the statistics and of the report."""

from itertools import product

import numpy as np
import pyarrow as pa

from rlde.results import SCHEMA, Arm, Study, StudyRecord


def make_study(error=None, **fields):
    """`error(label, function, variant, seed)` gives a run's error. By default later labels do worse."""
    defaults = {
        "name": "demo",
        "title": "A made-up study",
        "profile": "quick",
        "labels": ["A", "B", "C"],
        "suite": "cec2017",
        "suite_title": "CEC2017",
        "numbering": "the organisers' numbering",
        "functions": {10: [1, 3, 4]},
        "seeds": [0, 1, 2, 3, 4],
    }
    fields = defaults | fields
    record = StudyRecord(**{"reference": fields["labels"][0]} | fields)
    random, progress = np.random.default_rng(0), np.linspace(0.02, 1, 50)
    rows = []
    for dimension, functions in record.functions.items():
        budget = 5000 * dimension
        for function, variant, label, seed in product(functions, record.variants, record.labels, record.seeds):
            place = record.labels.index(label)
            final = error(label, function, variant, seed) if error else function * random.lognormal(place / 3)
            rows.append(
                {
                    "algorithm": label,
                    "label": label,
                    "suite": record.suite,
                    "function": function,
                    "variant": variant,
                    "dimension": dimension,
                    "seed": seed,
                    "max_evals": budget,
                    "error": final,
                    "evaluations": budget,
                    "seconds": 3 / (1 + place),
                    "checkpoints": (budget * progress).round().astype(int),
                    "curve": final + (1e4 + seed) * (1 - progress) ** (12 - place % 8),
                }
            )
    return Study(record, pa.Table.from_pylist(rows, SCHEMA).to_pandas())


def arms_of(*names):
    arms = [Arm(algorithm="A", changes={"ablation": name} if name else {}, base="A") for name in ("", *names)]
    return {arm.label(): arm for arm in arms}


def copied(study, *labels):
    """These algorithms repeat their first run at every seed."""
    runs, cell = study.runs, ["dimension", "function", "variant", "label"]
    firsts = runs[[*cell, "seed"]].merge(runs.drop_duplicates(cell).drop(columns="seed"))[runs.columns]
    return Study(study.record, runs.mask(runs["label"].isin(labels), firsts))


def without(study, query):
    return Study(study.record, study.runs.query(f"not ({query})"))
