"""Graph anomaly detection that you can watch at work."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gadcore.errors import Cancelled, GadcoreError
from gadcore.registry import detector

if TYPE_CHECKING:
    from gadcore.data.pyg import inject, load
    from gadcore.evaluation.run import run
    from gadcore.evaluation.spec import RunSpec
    from gadcore.graph.gladc import GLADC
    from gadcore.node.cvgad import CVGAD
    from gadcore.runs import open_run, save_run

__version__ = "0.1.0"
__all__ = [
    "CVGAD",
    "GLADC",
    "Cancelled",
    "GadcoreError",
    "RunSpec",
    "detector",
    "inject",
    "load",
    "open_run",
    "run",
    "save_run",
]

# Imported on first use, so that `import gadcore` does not wait for torch.
_LAZY = {
    "CVGAD": "gadcore.node.cvgad",
    "GLADC": "gadcore.graph.gladc",
    "RunSpec": "gadcore.evaluation.spec",
    "inject": "gadcore.data.pyg",
    "load": "gadcore.data.pyg",
    "open_run": "gadcore.runs",
    "save_run": "gadcore.runs",
    "run": "gadcore.evaluation.run",
}

# A wheel holds app/ and assets/ inside this package; a checkout holds them beside it.
if not (Path(__file__).parent / "app").is_dir():
    __path__.append(str(Path(__file__).parent.parent))


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'gadcore' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return __all__
