"""What a caption says about how the runs were made, where a reader would assume otherwise."""

from collections.abc import Sequence

from rlde.reports.wording import listed
from rlde.results import StudyRecord, shown

_MOST_ARMS, _MOST_CLAUSES = 6, 12  # a sweep may have 1,000 arms


def of_study(record: StudyRecord) -> str:
    sentences = []
    if clauses := _clauses(record):
        sentences.append(f"Settings that differ from the usual ones: {'; '.join(clauses)}.")
    if record.stop_when_solved:
        sentences.append("Runs stop once solved.")
    if weight := record.terms.get("makespan_weight"):
        sentences.append(f"The objective has makespan_weight={weight}.")
    return " ".join(sentences)


def of_studies(records: Sequence[StudyRecord]) -> str:
    """Studies of which the same is said are named together."""
    names: dict[str, list[str]] = {}
    for name, record in {record.name: record for record in records}.items():
        names.setdefault(of_study(record), []).append(name)
    return " ".join(f"In {listed(some)}: {text[0].lower()}{text[1:]}" for text, some in names.items() if text)


def _clauses(record: StudyRecord) -> list[str]:
    """Each is some settings, and who has them."""
    holders: dict[str, list[str]] = {}
    for label in record.labels:
        for key, value in (record.unusual or {}).get(label, {}).items():
            holders.setdefault(f"{key}={shown(value)}", []).append(label)
    settings: dict[tuple[str, ...], list[str]] = {}
    for setting, labels in holders.items():
        settings.setdefault(tuple(labels), []).append(setting)
    groups = sorted(settings, key=len, reverse=True)
    kept = groups[:_MOST_CLAUSES] if record.arms else groups
    families = _families(record)
    clauses = [f"{', '.join(settings[labels])} for {_who(record, labels, families)}" for labels in kept]
    return clauses + [f"{len(groups) - len(kept):,} more, listed in study.json"] * (len(groups) > len(kept))


def _families(record: StudyRecord) -> dict[str, set[str]]:
    """The arms of each algorithm, and of each with one of its changes; the largest first."""
    found: dict[str, set[str]] = {}
    for label, arm in record.arms.items():
        for changes in ({}, *({key: value} for key, value in arm.changes.items())):
            found.setdefault(arm.model_copy(update={"changes": changes}).label(), set()).add(label)
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _who(record: StudyRecord, labels: Sequence[str], families: dict[str, set[str]]) -> str:
    if len(labels) == len(record.labels) > 1:
        return "all"
    names, left = [], set(labels)
    for name, family in families.items():
        if len(family) > 1 and family <= left:
            names.append(f"all variants of {name}")
            left -= family
    return listed([*names, *(label for label in labels if label in left)], _MOST_ARMS if record.arms else None)
