"""From the command line's overrides to the plan of a study."""

from typing import Any

from rlde.algorithms.base import Algorithm
from rlde.algorithms.own import Own
from rlde.cli.arms import ablated, arms_of, design_of, points
from rlde.cli.conf import composed, options
from rlde.cli.overrides import Overrides, Sweep
from rlde.errors import InputError, unknown
from rlde.experiments.catalogue import ALGORITHMS
from rlde.experiments.plan import BUDGETS, Budget, Plan
from rlde.jobshop.sets import SETS
from rlde.plugins import Plugin
from rlde.results import Arm
from rlde.settings import Settings

GROUPS = ("algorithm", "suite", "dimension", "seeds", "experiment", "profile")
FIELDS = [field for field in Plan.model_fields if field not in ("algorithms", "design", "arms")]
LISTS = ("algorithm", "dimension", "functions", "variants", "seeds")  # a study holds several of these anyway
FOR_SOME = ("policy", "training_seed", "seconds")  # go to the algorithms that have them

Entries = dict[str, dict[str, Any]]  # by key: an algorithm's `name`, its `label` and its settings


class _Sweeping(Settings):
    one_at_a_time: bool = False
    budgets: list[Budget]


def plan_study(overrides: Overrides) -> Plan:
    overrides = overrides | {key: list(overrides[key]) for key in LISTS if isinstance(overrides.get(key), Sweep)}
    config, values = composed("study", GROUPS, overrides | _known_algorithms(overrides))
    del config["training"], config["tuning"], config["time_limit"]  # the profiles' parts for others to use
    if "ablation" in values and not isinstance(values["ablation"], Sweep):
        values["ablation"] = Sweep([values["ablation"]])
    sweep = {key: found for key, found in config.pop("sweep").items() if key not in values}
    sweep |= {key: values.pop(key) for key in list(values) if isinstance(values[key], Sweep)}
    for key in sweep.keys() & {*FIELDS, "one_at_a_time"} - BUDGETS.keys():
        raise InputError(f"{key} cannot be swept. Run a study for each value, and rlde report them together.")
    how = _Sweeping(
        one_at_a_time=values.pop("one_at_a_time", config.pop("one_at_a_time")),
        budgets=[value for key in BUDGETS for value in sweep.get(key, [])],
    )
    if len(BUDGETS.keys() & sweep) > 1 and not how.one_at_a_time:
        raise InputError("Sweep max_evals or evals_per_dimension, not both.")

    fields = {key: values.pop(key) for key in FIELDS if key in values}
    if fields.keys() & BUDGETS:  # a budget in one form replaces an overlay's in the other
        config |= dict.fromkeys(BUDGETS)
    if "problems" in fields:
        if "suite" in overrides:
            raise InputError("Give suite or problems, not both.")
        config |= {"suite": "own", "functions": None, "variants": None}
    if "suite" in overrides:
        config["variants"] = None  # those of an overlay's suite
    if config["suite"] in SETS:  # whatever the overlays say, instances have their own sizes and numbers
        config |= {"dimension": None, "evals_per_dimension": None, "functions": None}
        config["variants"] = config.get("variants") or "earliest_finish"
    shared = {key: config.pop(key) for key in list(config) if key not in (*FIELDS, "algorithm")}
    configured, order = config.pop("algorithm", {}), overrides.get("algorithm")
    configured = {key: configured.get(key, {}) for key in order} | configured if isinstance(order, list) else configured
    entries = _entries(configured, shared, values)
    labels = {key: _label(key, entry) for key, entry in entries.items()}
    if len(set(labels.values())) < len(labels):
        raise InputError(f"Each algorithm needs a label of its own: {', '.join(labels.values())}.")

    design: dict[str, Any] = {"algorithms": {labels[key]: _algorithm(entry) for key, entry in entries.items()}}
    if sweep:
        ablations = [
            ablated(names, [algorithm.name for algorithm in design["algorithms"].values()])
            for names in sweep.pop("ablation", [])
        ]
        arms: dict[str, tuple[Arm, Algorithm]] = {}
        for point in points(sweep, how.one_at_a_time):
            settings = {key: value for key, value in point.items() if key not in BUDGETS}
            for key, entry in _entries(configured, shared, values | settings).items():
                changes = {k.split(".")[-1]: v for k, v in point.items() if _reaches(k, key, entry)}
                arms |= arms_of(Arm(algorithm=labels[key], changes=changes), _algorithm(entry), ablations)
        design = design_of(arms, design["algorithms"], bool(ablations))

    defaults = {
        "name": overrides.get("experiment")
        or "_".join([config["suite"], *list(entries)[:8], *[design.get("design")] * ("design" in design)]),
        "profile": overrides.get("profile") or ("paper" if "experiment" in overrides else "custom"),
    }
    fields = defaults | config | fields
    reference = fields.pop("reference", None)
    return Plan(reference=labels.get(str(reference), reference), **design, **fields)


def plan_full_study(overrides: Overrides) -> Plan:
    """The study that a caveat compares with: the paper's if there is one, else this one without a profile."""
    if "experiment" in overrides:
        return plan_study({"experiment": overrides["experiment"]})
    return plan_study({key: value for key, value in overrides.items() if key != "profile"})


def _known_algorithms(overrides: Overrides) -> Overrides:
    """The choice from the group, without the entries that the overrides define themselves."""
    if "algorithm" not in overrides:
        return {}
    keys = overrides["algorithm"] if isinstance(overrides["algorithm"], list) else [overrides["algorithm"]]
    if not keys or len(set(map(str, keys))) < len(keys):
        raise InputError(f"Name at least one algorithm, and each only once: {', '.join(options('algorithm'))}.")
    return {
        "algorithm": [
            key
            for key in keys
            if key in options("algorithm")
            or not overrides.keys() & {f"algorithm.{key}.name", f"algorithm.{key}.function"}
        ]
    }


def _reaches(swept: str, key: str, entry: dict[str, Any]) -> bool:
    return swept in BUDGETS or swept in entry or swept.startswith(f"algorithm.{key}.")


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
    both = {key: configured.get(key, {}) | own.get(key, {}) for key in configured | own}
    names = {key: _setting_names(entry) for key, entry in both.items() if entry.keys() & {"name", "function"}}
    for key in own.keys() - names.keys():
        raise unknown("algorithm of this study", key, names)

    shorthands = {key: value for key, value in overrides.items() if not key.startswith("algorithm.")}
    from_files, from_line = _spread(shared, names, strict=False), _spread(shorthands, names, strict=True)
    return {key: from_files[key] | configured.get(key, {}) | from_line[key] | own.get(key, {}) for key in names}


def _setting_names(entry: dict[str, Any]) -> list[str]:
    if "function" in entry:
        return list(Own.parameters(Plugin.named(entry["function"])))
    if not isinstance(entry["name"], str) or entry["name"] not in ALGORITHMS:
        raise unknown("algorithm", entry["name"], ALGORITHMS)
    return list(ALGORITHMS[entry["name"]].model_fields)


def _spread(shared: dict[str, Any], fields: dict[str, list[str]], strict: bool) -> Entries:
    """Give `population=50` and the like to every algorithm, and `policy` to those that learn."""
    for setting in shared if strict else ():  # an overlay's settings pass over a user's algorithm that lacks them
        owners = [key for key in fields if setting in fields[key]]
        if setting in FOR_SOME:
            if not owners:
                raise InputError(f"{setting} is given, but no algorithm of this study has one.")
        elif not owners:
            common = [field for field in next(iter(fields.values())) if all(field in f for f in fields.values())]
            keys = [*GROUPS, "ablation", *FIELDS, "workers", "output", "report", *common, "algorithm.NAME.SETTING"]
            raise unknown("setting", setting, dict.fromkeys(keys))
        elif len(owners) < len(fields):
            raise InputError(f"Not every algorithm here has {setting}: write algorithm.{owners[0]}.{setting}.")
    return {key: {setting: shared[setting] for setting in shared if setting in fields[key]} for key in fields}


def _label(key: str, entry: dict[str, Any]) -> str:
    return entry.get("label") or (ALGORITHMS[key].title if key == entry.get("name") else key)


def _algorithm(entry: dict[str, Any]) -> Algorithm:
    settings = {key: entry[key] for key in entry if key not in ("name", "label", "function")}
    return (
        Own(Plugin.named(entry["function"]), **settings)
        if "function" in entry
        else ALGORITHMS[entry["name"]](**settings)
    )
