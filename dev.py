"""Set up `.venv` if need be, then run one task in it: python dev.py app | test | lint | install [more arguments]."""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

TASKS = {
    "app": ("requirements.txt", [["gadcore", "app"]]),
    "test": ("requirements-dev.txt", [["pytest"]]),
    "lint": ("requirements-dev.txt", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]),
    "install": ("requirements-dev.txt", []),
}


def run_module(*arguments: str) -> None:
    if status := subprocess.call([str(PYTHON), "-m", *arguments], cwd=ROOT):
        sys.exit(status)


def set_up(requirements: str) -> None:
    """Install again only when the requirements have changed."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt", requirements))
    stamp = VENV / f"installed-{requirements}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    run_module("pip", "install", "-r", requirements)
    print("Compiling the kernels, once.", flush=True)
    run_module("gadcore.app.warm_up")
    stamp.write_bytes(wanted)


def main() -> None:
    if sys.version_info < (3, 15):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("gadcore needs Python 3.15 or newer.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    requirements, commands = TASKS[sys.argv[1]]
    set_up(requirements)
    for command in commands:
        run_module(*command, *sys.argv[2:])


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
