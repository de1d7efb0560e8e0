"""Graph anomaly detection that you can watch at work."""

from pathlib import Path

from gadcore.errors import Cancelled, GadcoreError
from gadcore.registry import detector
lazy from gadcore.data.pyg import inject, load
lazy from gadcore.evaluation.run import run
lazy from gadcore.evaluation.spec import RunSpec
lazy from gadcore.graph.gladc import GLADC
lazy from gadcore.node.cvgad import CVGAD
lazy from gadcore.runs import open_run, save_run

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

# A wheel holds app/ and assets/ inside this package; a checkout holds them beside it.
if not (Path(__file__).parent / "app").is_dir():
    __path__.append(str(Path(__file__).parent.parent))
