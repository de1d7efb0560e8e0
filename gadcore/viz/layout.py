"""Positions for drawing a graph. One unit is about the room that a node needs."""

import numpy as np
from scipy import fft, sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

SMALL = 150  # nodes, up to which a piece is drawn by its path lengths
PIVOTS, GRID, FORCE_STEPS, STRESS_STEPS = 40, 96, 200, 100


def layout(adjacency: sparse.csr_array) -> np.ndarray:
    """(n, 2). The matrix's values are spring strengths. Each connected piece is drawn alone, then packed."""
    _, piece_of = csgraph.connected_components(adjacency, directed=False)
    order = np.argsort(piece_of, kind="stable")
    ends = np.cumsum(np.bincount(piece_of)).tolist()
    grouped = adjacency[order][:, order]
    drawings = [_draw_piece(grouped, start, end) for start, end in zip([0, *ends[:-1]], ends, strict=True)]
    positions = np.empty((len(order), 2))
    positions[order] = np.concatenate(_pack(drawings))
    return positions


def _draw_piece(grouped: sparse.csr_array, start: int, end: int) -> np.ndarray:
    size = end - start
    if size <= 2:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[:size]
    piece = grouped[start:end, start:end]
    positions = _by_stress(piece) if size <= SMALL else _by_forces(piece)
    positions -= positions.mean(axis=0)
    _, axes = np.linalg.eigh(positions.T @ positions)
    widen = 1.0 if size <= SMALL else 1.15
    return _separate(positions @ axes[:, ::-1] * [widen, 1])  # the long axis lies flat, as screens do


def _classical_scaling(distances: np.ndarray, axes: int = 2) -> np.ndarray:
    """Coordinates that keep each row's distances to the pivots in the columns (PivotMDS). The widest axis is last."""
    squared = distances**2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1, keepdims=True) + squared.mean()
    positions = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -axes:]
    # Nodes with the same neighbours start on one spot, where no force could part them.
    return positions / positions.std() + np.random.default_rng(0).normal(0, 0.02, positions.shape)


def _by_stress(piece: sparse.csr_array) -> np.ndarray:
    """Stress majorisation: drawn distances approach path lengths, the short ones most.

    It starts in three dimensions and is slowly pressed flat, so that a twisted ring has room to unfold.
    """
    lengths = csgraph.shortest_path(piece, unweighted=True)
    inverse = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    solve = np.linalg.inv(np.diag((inverse**2).sum(axis=1)) - inverse**2 + 1 / len(lengths))
    points = _classical_scaling(lengths, 3)
    for pressure in np.linspace(0, 1, min(STRESS_STEPS, 8 * len(points))) ** 2:
        points[:, 0] *= 1 - pressure
        pull = inverse / (cdist(points, points) + 1e-9)
        points = solve @ (pull.sum(axis=1, keepdims=True) * points - pull @ points)
    return points[:, 1:]


def _by_forces(piece: sparse.csr_array) -> np.ndarray:
    """Springs along the edges, against a repulsion between all nodes that is summed on a grid by FFT."""
    size = piece.shape[0]
    distances = [csgraph.dijkstra(piece, indices=0, unweighted=True)]
    nearest = distances[0]
    for _ in range(PIVOTS):
        distances.append(csgraph.dijkstra(piece, indices=nearest.argmax(), unweighted=True))
        nearest = np.minimum(nearest, distances[-1])
    pull = piece.sum(axis=1)
    mass = np.sqrt(pull / pull.mean())
    gravity = 0.012 * pull.mean() * mass
    push = mass * pull.mean() * 0.012 / mass.sum()
    points = _classical_scaling(np.column_stack(distances)) @ [0.5, 0.5j]

    offsets = fft.fftfreq(2 * GRID, 1 / (2 * GRID))
    gaps = offsets[:, None] + 1j * offsets
    kernel = fft.fft2((gaps / (np.abs(gaps) ** 2 + 0.5)).astype(np.complex64))
    velocity = np.zeros(size, complex)
    for step in range(FORCE_STEPS):
        force = piece @ points - (pull + gravity) * points + push * _repulsion(points, mass, kernel)
        velocity = 0.9 * min(1, 4 * (1 - step / FORCE_STEPS)) * velocity + 0.7 * force / (pull + gravity)
        points = points + velocity
        points -= points.mean()
    return _spread_out(points)


def _spread_out(points: np.ndarray) -> np.ndarray:
    """Move halfway to an even disc: forces leave a crowded core, and a few long tails that waste the frame."""
    radius = np.abs(points)
    even = np.sqrt((radius.argsort().argsort() + 0.5) / len(points))
    points = points * np.sqrt(even / radius)
    points *= 1.2 * np.sqrt(len(points)) / np.quantile(np.abs(points), 0.95)
    return np.column_stack([points.real, points.imag])


def _repulsion(points: np.ndarray, mass: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """The sum over all nodes of mass / distance, pointing away from them."""
    shifted = points - complex(points.real.min(), points.imag.min())
    cell = max(shifted.real.max(), shifted.imag.max()) / (GRID - 1.001)
    (dx, column), (dy, row) = np.modf(shifted.real / cell), np.modf(shifted.imag / cell)
    corners = (column * GRID + row).astype(int) + np.array([[0], [1], [GRID], [GRID + 1]])
    shares = np.stack([(1 - dx) * (1 - dy), (1 - dx) * dy, dx * (1 - dy), dx * dy])
    density = np.bincount(corners.ravel(), (shares * mass).ravel(), GRID * GRID).reshape(GRID, GRID)
    field = fft.ifft2(fft.fft2(density.astype(np.float32), kernel.shape) * kernel)[:GRID, :GRID]
    return (field.ravel()[corners] * shares).sum(axis=0) / cell


def _separate(positions: np.ndarray, room: float = 0.95) -> np.ndarray:
    """Push apart the nodes that would overlap."""
    for _ in range(30):
        distance, neighbour = KDTree(positions).query(positions, k=[2, 3])
        if distance.min() > 0.9 * room:
            break
        overlap = np.maximum(room - distance, 0) / (distance + 1e-9)
        positions = positions + 0.5 * ((positions[:, None] - positions[neighbour]) * overlap[..., None]).sum(axis=1)
    return positions


def _pack(drawings: list[np.ndarray]) -> list[np.ndarray]:
    """Stack the pieces in columns, from the largest to the smallest."""
    gap = 1.6 + np.sqrt(max(map(len, drawings))) / 25
    sizes = np.array([np.ptp(drawing, axis=0) + gap for drawing in drawings])
    height = max(sizes[:, 1].max(), np.sqrt(sizes.prod(axis=1).sum() / 1.5))
    placed, left, top, column_width = list(drawings), 0.0, 0.0, 0.0
    for index in np.argsort(-sizes[:, 0], kind="stable"):
        if top + sizes[index, 1] > height:
            left, top, column_width = left + column_width, 0.0, 0.0
        placed[index] = drawings[index] - drawings[index].min(axis=0) + (left, top)
        top, column_width = top + sizes[index, 1], max(column_width, sizes[index, 0])
    return placed
