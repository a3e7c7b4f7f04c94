"""Other people's data, which rlde does not redistribute: fetched once, or read from the folder `RLDE_DATA`."""

import hashlib
import os
from pathlib import Path

from rlde.errors import InputError

_PATIENCE = 3  # seconds without an answer


class Unavailable(InputError):
    """The message says how to supply the file."""


def fetch(folder: str, name: str, url: str, sha256: str) -> Path:
    """The path of a file with this hash. If `RLDE_DATA` is set, it must be there, and nothing is downloaded."""
    if root := os.environ.get("RLDE_DATA"):
        path = Path(root).expanduser() / folder / name
        try:
            found = hashlib.sha256(path.read_bytes()).hexdigest()
        except OSError:
            raise Unavailable(f"RLDE_DATA has no readable {folder}/{name}. Save {url} there.") from None
        if found != sha256:
            raise Unavailable(f"{folder}/{name} in RLDE_DATA is not the published file. Replace it with {url}.")
        return path

    import pooch  # slow to import

    pooch.get_logger().setLevel("WARNING")
    try:
        downloader = pooch.HTTPDownloader(timeout=_PATIENCE)
        return Path(pooch.retrieve(url, sha256, name, pooch.os_cache("rlde") / "data" / folder, downloader=downloader))
    except (OSError, ValueError) as error:  # ValueError is pooch's for a wrong hash
        reason = "its checksum is wrong" if isinstance(error, ValueError) else type(error).__name__
        raise Unavailable(
            f"Could not download {url} ({reason}). Save it as DIR/{folder}/{name}, and set RLDE_DATA=DIR."
        ) from None
