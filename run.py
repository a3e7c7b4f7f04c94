"""Set up .venv, then run a command in it. Needs only Python's standard library.

python3 run.py               rlde reproduce
python3 run.py test ...      the tests
python3 run.py COMMAND ...   any other command: rlde, dvc, pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
NO_TELEMETRY = {"MLFLOW_DISABLE_TELEMETRY": "true", "DVC_NO_ANALYTICS": "1"}


def install() -> None:
    """Install once, and again when the requirements change or the checkout moves."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    wanted = [hashlib.sha256(b"".join(files)).hexdigest(), str(ROOT)]
    stamp = VENV / "rlde-stamp"
    found = stamp.read_text(encoding="utf-8").split("\n", 1) if stamp.exists() else []
    if found == wanted:
        return
    print(f"Installing into {VENV}. This takes a few minutes, once.", file=sys.stderr, flush=True)
    moved = len(found) == 2 and found[1] != str(ROOT)  # its scripts still name the old place
    if moved or not shutil.which("pip", path=str(BIN)):
        venv.create(VENV, clear=moved, with_pip=True, symlinks=os.name != "nt")
    pip = [str(BIN / "python"), "-m", "pip", "install", "--no-compile", "-c", "constraints.txt"]
    done = subprocess.run([*pip, "-e", ".[dev]"], cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"{done.stderr.decode(errors='replace')}The installation failed.")
    # Two rival algorithms and some tests use minionpy, which has no build for some machines, such as Linux on ARM.
    subprocess.run([*pip, "--only-binary", ":all:", "minionpy"], cwd=ROOT, capture_output=True)
    stamp.write_text("\n".join(wanted), encoding="utf-8")


def main(words: "list[str]") -> None:
    if words[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"rlde needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    install()
    os.environ.update(NO_TELEMETRY, PATH=f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # pip compiled nothing, so every import would be slow
    if not words or "=" in words[0]:
        words = ["rlde", "reproduce", *words]
    elif words[0] == "test":
        os.chdir(ROOT)
        words = ["pytest", "-n", "2", *words[1:]]
    if not (program := shutil.which(words[0])):
        sys.exit(f"No command named {words[0]!r}.\n\n{__doc__}")
    if os.name == "nt":  # its exec would return to the prompt at once
        sys.exit(subprocess.call([program, *words[1:]]))
    os.execv(program, [program, *words[1:]])


if __name__ == "__main__":
    main(sys.argv[1:])
