"""SMILES tables and SDF files, through RDKit. A molecule is its heavy atoms, labelled by element, and their bonds."""

import io
from dataclasses import replace
from typing import Any

import numpy as np

from gadcore.data.cleaning import build_collection, counted, listed, noted
from gadcore.data.collection import Collection
from gadcore.data.limits import check_limit
from gadcore.data.readers.text import decode
from gadcore.data.reading import Reading
from gadcore.data.tables import vocabulary
from gadcore.data.tables.header import with_header
from gadcore.data.tables.many_graphs import with_truth
from gadcore.data.tables.roles import FEATURES, column_with, given_roles, node_roles
from gadcore.data.tables.table import Table, from_records
from gadcore.errors import GadcoreError

LONGEST_SMILES = 20_000  # characters


def chemistry() -> Any:
    try:
        from rdkit import Chem, RDLogger
    except ImportError as error:
        raise GadcoreError("Molecules need RDKit. Install it with: pip install rdkit") from error
    RDLogger.DisableLog("rdApp.*")  # type: ignore[attr-defined]
    return Chem


def molecule_of(smiles: str) -> Any:
    """None for text that is no SMILES. Odd valences are let through: they may be the very anomalies."""
    chem = chemistry()
    molecule = (
        chem.MolFromSmiles(smiles, sanitize=False) if len(smiles) <= LONGEST_SMILES and smiles.isascii() else None
    )
    if molecule is not None and molecule.GetNumHeavyAtoms() not in (0, molecule.GetNumAtoms()):
        molecule = chem.RemoveAllHs(molecule, sanitize=False)
    return molecule if molecule is not None and molecule.GetNumAtoms() else None


def smiles_table(table: Table, reading: Reading) -> Table | None:
    """The table with its header, if it is one of molecules."""
    first = table.columns if table.has_header else table.cells.iloc[0].tolist()
    if column_with(reading.columns, "smiles") or vocabulary.first_named(first, vocabulary.SMILES):
        return with_header(table, lambda row: True)
    return None


def read_smi(table: Table, reading: Reading) -> Collection:
    """A .smi file: a SMILES and perhaps a name on each line, with or without a header."""
    if molecules := smiles_table(table, reading):
        return from_smiles(molecules, reading)
    cells = table.cells.iloc[:, :2]
    return from_smiles(
        replace(table, cells=cells.set_axis(["smiles", "id"][: cells.shape[1]], axis=1), has_header=True), reading
    )


def read_sdf(content: bytes, title: str, reading: Reading) -> Collection:
    chem, text = chemistry(), decode(content, reading.encoding)[0].replace("\r\n", "\n").replace("\r", "\n")
    records = [
        {name: molecule.GetProp(name) for name in molecule.GetPropNames()}
        | {"name": molecule.GetProp("_Name").strip(), "smiles": chem.MolToSmiles(molecule)}
        if molecule is not None
        else {"smiles": ""}
        for molecule in chem.ForwardSDMolSupplier(io.BytesIO(text.encode()), sanitize=False)
    ]
    return from_smiles(from_records(records or [{"smiles": ""}], title), reading)


def from_smiles(table: Table, reading: Reading) -> Collection:
    given = given_roles(table, reading)
    smiles = column_with(given, "smiles") or vocabulary.first_named(table.columns, vocabulary.SMILES) or ""
    id_column = column_with(given, "id") or vocabulary.first_named(table.columns, (*vocabulary.ID, "name"))
    if id_column:
        given.setdefault(id_column, "id")
    given[smiles] = "smiles"
    roles, _ = node_roles(table, given)
    unused = [column for column in roles if roles[column] in (*FEATURES, "class", "ignore")]
    roles |= dict.fromkeys(unused, "ignore")

    atoms: list[int] = []
    bonds, sizes = [], []
    for text in table.text(smiles).str.strip().tolist():
        molecule, start = molecule_of(text), len(atoms)
        if molecule is not None:
            atoms += [molecule.GetAtomWithIdx(place).GetAtomicNum() for place in range(molecule.GetNumAtoms())]
            own = map(molecule.GetBondWithIdx, range(molecule.GetNumBonds()))
            bonds += [(start + bond.GetBeginAtomIdx(), start + bond.GetEndAtomIdx()) for bond in own]
            check_limit("nodes", len(atoms), "The collection")
        sizes.append(len(atoms) - start)
    is_read = np.array(sizes, int) > 0
    if not is_read.any():
        raise GadcoreError(f"{table.title} holds no molecule that RDKit can read.")
    notes = ["Hydrogens and bond orders ignored.", *[f"Columns ignored: {listed(unused)}."] * bool(unused)]
    if not is_read.all():
        rows = ", ".join(map(str, table.cells.index[~is_read][:8]))
        notes.append(f"{counted(int((~is_read).sum()), 'unreadable molecule')} dropped, in row {rows}.")
    table, elements = table.rows(is_read), chemistry().GetPeriodicTable()
    graph_of = np.repeat(np.arange(len(table)), np.array(sizes)[is_read])
    texts = table.text(smiles).str.strip()
    ids = table.text(id_column or smiles)
    collection = replace(
        build_collection(np.array(bonds + [bond[::-1] for bond in bonds]).T, graph_of, node_label=np.array(atoms)),
        graph_ids=ids.where(ids != "", texts).tolist(),
        smiles=texts.tolist(),
        label_names={number: elements.GetElementSymbol(number) for number in set(atoms)},
        previews=(table.preview("columns", roles),),
    )
    if label := column_with(roles, "label"):
        collection = with_truth(collection, table.text(label), label, reading)
    return noted(collection, *table.notes, *notes)
