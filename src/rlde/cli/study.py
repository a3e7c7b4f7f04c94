"""From the command line's overrides to the plan of a study."""

from typing import Any

from rlde.algorithms.base import Algorithm
from rlde.algorithms.catalogue import ALGORITHMS, configure
from rlde.cli.conf import composed
from rlde.cli.overrides import Overrides
from rlde.errors import InputError, unknown
from rlde.experiments.plan import Plan

GROUPS = ("algorithm", "suite", "dimension", "seeds", "experiment", "profile")
FIELDS = [field for field in Plan.model_fields if field != "algorithms"]
BUDGETS = ("max_evals", "evals_per_dimension")

Entries = dict[str, dict[str, Any]]  # by key: an algorithm's `name`, its `label` and its settings


def plan_study(overrides: Overrides) -> Plan:
    config, values = composed("study", GROUPS, overrides)
    del config["training"]  # the profiles' part for `rlde train`
    fields = {key: values.pop(key) for key in FIELDS if key in values}
    if fields.keys() & BUDGETS:  # a budget in one form replaces an overlay's in the other
        config |= dict.fromkeys(BUDGETS)
    shared = {key: config.pop(key) for key in list(config) if key not in (*FIELDS, "algorithm")}
    entries = _entries(config.pop("algorithm"), shared, values)

    labels = {key: _label(key, entry) for key, entry in entries.items()}
    if len(set(labels.values())) < len(labels):
        raise InputError(f"Each algorithm needs a label of its own: {', '.join(labels.values())}.")
    algorithms = {labels[key]: _algorithm(entry) for key, entry in entries.items()}
    defaults = {
        "name": overrides.get("experiment") or "_".join([config["suite"], *entries]),
        "profile": overrides.get("profile") or ("paper" if "experiment" in overrides else "custom"),
    }
    fields = defaults | config | fields
    reference = fields.pop("reference", None)
    return Plan(algorithms=algorithms, reference=labels.get(reference, reference), **fields)


def plan_full_study(overrides: Overrides) -> Plan:
    """The study that a caveat compares with: the paper's if there is one, else this one without a profile."""
    if "experiment" in overrides:
        return plan_study({"experiment": overrides["experiment"]})
    return plan_study({key: value for key, value in overrides.items() if key != "profile"})


def _entries(configured: Entries, shared: dict[str, Any], overrides: Overrides) -> Entries:
    """The command line beats the files; in each, one algorithm's setting beats a shared one."""
    own: Entries = {}
    for key, value in overrides.items():
        match key.split("."):
            case ["algorithm", entry, setting]:
                own.setdefault(entry, {})[setting] = value
            case ["algorithm", _, *_]:
                raise InputError(f"{key}: write algorithm.NAME.SETTING=VALUE, such as algorithm.de.CR=0.4.")
    # An overlay may hold settings for an algorithm that is not selected: such an entry has no name.
    names = {key: entry["name"] for key, entry in [*configured.items(), *own.items()] if "name" in entry}
    for key in own.keys() - names.keys():
        raise unknown("algorithm of this study", key, names)
    for name in set(names.values()) - ALGORITHMS.keys():
        raise unknown("algorithm", name, ALGORITHMS)

    shorthands = {key: value for key, value in overrides.items() if not key.startswith("algorithm.")}
    from_files, from_line = _spread(shared, names), _spread(shorthands, names)
    return {key: from_files[key] | configured.get(key, {}) | from_line[key] | own.get(key, {}) for key in names}


def _spread(shared: dict[str, Any], names: dict[str, str]) -> Entries:
    """Give `population=50` and the like to every algorithm, and `policy` to those that learn."""
    fields = {key: ALGORITHMS[name].model_fields for key, name in names.items()}
    for setting in shared:
        owners = [key for key in names if setting in fields[key]]
        if setting == "policy":
            if not owners:
                raise InputError("policy is given, but no algorithm of this study has one.")
        elif not owners:
            common = [field for field in next(iter(fields.values())) if all(field in f for f in fields.values())]
            keys = [*GROUPS, *FIELDS, "workers", "output", "report", *common, "algorithm.NAME.SETTING"]
            raise unknown("setting", setting, dict.fromkeys(keys))
        elif len(owners) < len(names):
            raise InputError(f"Not every algorithm here has {setting}: write algorithm.{owners[0]}.{setting}.")
    return {key: {setting: shared[setting] for setting in shared if setting in fields[key]} for key in names}


def _label(key: str, entry: dict[str, Any]) -> str:
    return entry.get("label") or (ALGORITHMS[key].title if key == entry["name"] else key)


def _algorithm(entry: dict[str, Any]) -> Algorithm:
    return configure(entry["name"], **{key: entry[key] for key in entry if key not in ("name", "label")})
