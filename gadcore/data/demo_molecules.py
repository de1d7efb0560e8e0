"""A synthetic collection of molecule-like graphs: rings of carbon, short links, and a few side atoms."""

from dataclasses import replace

import numpy as np

from gadcore.data.cleaning import build_collection
from gadcore.data.collection import Collection
from gadcore.data.limits import check_limit
from gadcore.errors import GadcoreError

C, N, OXYGEN, F, CL = 6, 7, 8, 9, 17
ATOM_NAMES = {C: "C", N: "N", OXYGEN: "O", F: "F", CL: "Cl"}
SIDE_ATOMS = (C, C, OXYGEN, OXYGEN, N, F, CL)
LINK_ATOMS = (C, C, C, OXYGEN, N)
DEFAULT_SIZE, MINIMUM_SIZE, MOST_ATOMS = 240, 10, 25


def molecule_demo(size: int = DEFAULT_SIZE, seed: int = 0) -> Collection:
    if size < MINIMUM_SIZE:
        raise GadcoreError(f"The molecule demo needs a size of at least {MINIMUM_SIZE}, not {size}.")
    check_limit("nodes", size * MOST_ATOMS, "The collection")
    rng = np.random.default_rng(seed)
    atoms: list[int] = []
    bonds: list[tuple[int, int]] = []
    sizes = [_add_molecule(atoms, bonds, rng) for _ in range(size)]
    collection = build_collection(np.array(bonds).T, np.repeat(np.arange(size), sizes), node_label=np.array(atoms))
    return replace(
        collection, label_names=ATOM_NAMES, name="demo-molecules", notes=("Synthetic: generated from a seed.",)
    )


def _add_molecule(atoms: list[int], bonds: list[tuple[int, int]], rng: np.random.Generator) -> int:
    """Append one molecule, and return its number of atoms."""

    def attach(atom: int, to: int | None) -> int:
        atoms.append(atom)
        if to is not None:
            bonds.append((to, len(atoms) - 1))
        return len(atoms) - 1

    first = len(atoms)
    free: list[int] = []  # ring carbons that can take another bond
    for _ in range(rng.integers(1, 4)):
        last = free.pop(rng.integers(len(free))) if free else None
        if last is not None and rng.random() < 0.7:
            last = attach(LINK_ATOMS[rng.integers(len(LINK_ATOMS))], last)
        ring = [last := attach(C, last)]
        for place in range(1, 6 if rng.random() < 0.8 else 5):
            ring.append(last := attach(N if place == 2 and rng.random() < 0.3 else C, last))
        bonds.append((ring[-1], ring[0]))
        free += [atom for atom in ring[1:] if atoms[atom] == C]
    for _ in range(rng.integers(1, 4)):
        attach(SIDE_ATOMS[rng.integers(len(SIDE_ATOMS))], free.pop(rng.integers(len(free))))
    return len(atoms) - first
