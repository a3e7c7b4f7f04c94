"""The error for input that the user can put right, and the wording shared by its messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad settings or data. The command line prints the message without a traceback."""


def unknown(kind: str, name: object, choices: Iterable[object]) -> InputError:
    """An error that names the valid choices, and the nearest one if `name` looks like a slip."""
    names = [str(choice) for choice in choices]
    close = get_close_matches(name.lower(), names, n=1) if isinstance(name, str) else []
    hint = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(names)}.")
