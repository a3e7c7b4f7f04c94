"""Keep results from replacing files that rlde did not write."""

import re
from collections.abc import Iterable
from pathlib import Path

from rlde.errors import InputError
from rlde.files import replacing
from rlde.results import RECORD_FILE, RUNS_FILE

REPORT_FILES = ("index.html", "tables", "figures")
STUDY_FILES = (RECORD_FILE, RUNS_FILE)
MANIFEST = ".rlde-output"


def claim(folder: Path, names: Iterable[str]) -> None:
    """Note in `folder` that `names` are rlde's to write, unless someone else's are there."""
    manifest = folder / MANIFEST
    ours = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.is_file() else set()
    for name in sorted(set(names) - ours):
        if (folder / name).exists():
            raise InputError(f"{folder / name} was not written by rlde. Move it, or choose another output=.")
    try:
        with replacing(manifest) as scratch:
            scratch.write_text("".join(f"{name}\n" for name in sorted(ours.union(names))), encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write to the folder {folder}: {error.strerror}.") from None


def exhibits(folder: Path) -> set[Path]:
    """The tables and figures that belong to the report in `folder`: those that its page links to."""
    page = folder / "index.html"
    text = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
    return {folder / link for link in re.findall(r'href="((?:tables|figures)/[\w-]+\.\w+)"', text)}
