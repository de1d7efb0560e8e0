"""Molecules as chemists draw them. Without RDKit, they are drawn as any other graph."""

import re
from importlib.util import find_spec
from typing import Any

import numpy as np
lazy from rdkit.Chem import rdDepictor
lazy from rdkit.Chem.Draw import rdMolDraw2D

from gadcore.data.collection import Collection
from gadcore.data.readers.molecules import chemistry, molecule_of

MOST_ATOMS = 150
BOND = 1.5  # its length in RDKit's coordinates
MIDTONES = {7: (0.25, 0.5, 0.95), 8: (0.9, 0.3, 0.15), 16: (0.75, 0.6, 0), 17: (0, 0.65, 0.4)}  # legible in both themes


def _laid_out(collection: Collection, index: int) -> Any:
    if not collection.smiles or collection.sizes[index] > MOST_ATOMS or not find_spec("rdkit"):
        return None

    molecule = molecule_of(collection.smiles[index])
    # An injection may have made the graph differ from the text.
    is_changed = collection.anomaly_kind is not None and collection.anomaly_kind[index]
    if molecule is None or is_changed or molecule.GetNumAtoms() != collection.sizes[index]:
        return None
    if chemistry().SanitizeMol(molecule, catchErrors=True):
        return None
    rdDepictor.Compute2DCoords(molecule)
    return molecule


def molecule_positions(collection: Collection, index: int) -> np.ndarray | None:
    molecule = _laid_out(collection, index)
    return None if molecule is None else molecule.GetConformer().GetPositions()[:, :2] * [1, -1] / BOND


def molecule_svg(collection: Collection, index: int, width: int, height: int) -> str | None:
    if (molecule := _laid_out(collection, index)) is None:
        return None

    drawer: Any = rdMolDraw2D.MolDraw2DSVG(width, height)
    options = drawer.drawOptions()
    options.clearBackground, options.bondLineWidth, options.minFontSize = False, 1, 7
    options.updateAtomPalette(MIDTONES)
    rdMolDraw2D.PrepareAndDrawMolecule(drawer, molecule)
    drawer.FinishDrawing()
    paths = "".join(re.findall(r"<path\b[^>]*/>", drawer.GetDrawingText())).replace("#000000", "currentColor")
    return f'<svg viewBox="0 0 {width} {height}" aria-hidden="true">{paths}</svg>'
