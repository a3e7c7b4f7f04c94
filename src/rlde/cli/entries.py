"""A study's algorithms, from the files' entries and the command line's settings."""

from typing import Any

from rlde.algorithms.base import Algorithm
from rlde.algorithms.own import Own
from rlde.cli.conf import options
from rlde.cli.overrides import Overrides
from rlde.errors import InputError, unknown
from rlde.experiments.catalogue import ALGORITHMS
from rlde.experiments.plan import Plan
from rlde.plugins import Plugin

GROUPS = ("algorithm", "suite", "dimension", "seeds", "experiment", "profile")
FIELDS = [field for field in Plan.model_fields if field not in ("algorithms", "design", "arms")]
FOR_SOME = ("policy", "training_seed", "seconds")  # go to the algorithms that have them

Entry = dict[str, Any]  # an algorithm's `name` or `function`, its `label` and its settings
Entries = dict[str, Entry]  # by key


def from_group(overrides: Overrides) -> Overrides:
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


def entries_of(configured: Entries, shared: dict[str, Any], overrides: Overrides) -> Entries:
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


def label_of(key: str, entry: Entry) -> str:
    return entry.get("label") or (ALGORITHMS[key].title if key == entry.get("name") else key)


def algorithm_of(entry: Entry) -> Algorithm:
    settings = {key: entry[key] for key in entry if key not in ("name", "label", "function")}
    if "function" in entry:
        return Own(Plugin.named(entry["function"]), **settings)
    return ALGORITHMS[entry["name"]](**settings)


def _setting_names(entry: Entry) -> list[str]:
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
