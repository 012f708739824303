"""Landmark t-SNE: some unit vectors are laid out in 2-D, and the rest are interpolated.

It follows "Visualizing Data using t-SNE" (van der Maaten and Hinton, 2008), with affinities from
the ranks of neighbours in place of a perplexity search.
"""

from dataclasses import dataclass

import numpy as np

from framevec._util.progress import Progress, silent
from framevec.tasks.discovery.knn import nearest

NEIGHBOURS = 32
"""How many neighbours pull on a landmark."""
INTERPOLATION_NEIGHBOURS = 6
"""How many landmarks decide where another vector goes."""
STEPS = 300
EARLY_EXAGGERATION_STEPS = 80
"""In these first steps links pull much harder, so that each cluster ends in one piece."""
SLACK = 2.0
"""Links shorter than about this hardly pull, which leaves room to point at each dot."""
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Layout:
    """The landmarks' vectors, and their positions on the plane."""

    landmarks: np.ndarray
    positions: np.ndarray
    """Of the landmarks, as complex numbers: x + iy."""

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """Position other vectors at a weighted mean of their nearest landmarks."""
        near = nearest(vectors, self.landmarks, INTERPOLATION_NEIGHBOURS)
        positions = self.positions[near.rows]
        distances = np.maximum(1 - near.cosines, 1e-6)
        # Landmarks in other clusters count for little, or they would pull it into the gap between.
        weights = 1 / distances**2 / (1 + np.abs(positions - positions[:, :1]) ** 2 / 25) ** 2
        return (weights * positions).sum(axis=1) / weights.sum(axis=1)


def lay_out(landmarks: np.ndarray, progress: Progress = silent) -> Layout:
    """Run t-SNE on unit vectors, in quadratic time. The result is deterministic."""
    count = len(landmarks)
    if count < 3:
        return Layout(landmarks, np.arange(count, dtype=np.complex64))
    starts, ends, strengths = _affinities(landmarks)
    positions = _pca_start(landmarks)
    velocity = np.zeros_like(positions)
    for step in range(STEPS):
        is_early = step < EARLY_EXAGGERATION_STEPS
        exaggeration, momentum, slack = (12, 0.5, 1e-3) if is_early else (2, 0.85, SLACK)
        gaps = positions[ends] - positions[starts]
        squares = gaps.real**2 + gaps.imag**2
        pulls = gaps * (strengths / (1 + squares) * squares / (squares + slack**2))
        attraction = np.zeros_like(positions)
        np.add.at(attraction, starts, pulls)
        np.add.at(attraction, ends, -pulls)
        force = attraction + _repulsion(positions) / exaggeration
        velocity = momentum * velocity + count * force
        positions = positions + velocity
        progress("Laying out", step + 1, STEPS)
    return Layout(landmarks, positions)


def _affinities(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of neighbours, and strengths that fall with rank and sum to a half."""
    ends = nearest(vectors, vectors, NEIGHBOURS + 1).rows[:, 1:]
    starts = np.broadcast_to(np.arange(len(vectors))[:, None], ends.shape)
    by_rank = 1 / np.arange(2, 2 + ends.shape[1], dtype=np.float32)
    strengths = np.tile(by_rank, len(vectors))
    return starts.ravel(), ends.ravel(), strengths / (2 * strengths.sum())


def _pca_start(vectors: np.ndarray) -> np.ndarray:
    """The first two principal components, scaled down, with noise to separate equal vectors."""
    random = np.random.default_rng(0)
    centred = vectors - vectors.mean(axis=0)
    axes = random.standard_normal((vectors.shape[1], 2), np.float32)
    for _ in range(10):
        axes = np.linalg.qr(centred.T @ (centred @ axes)).Q
    plane = centred @ axes + random.normal(0, 0.01, (len(vectors), 2))
    return (plane @ [0.1, 0.1j]).astype(np.complex64)


def _repulsion(positions: np.ndarray) -> np.ndarray:
    """The repulsive force on each point, a few rows at a time to stay in the processor's cache."""
    x, y, ones = positions.real, positions.imag, np.ones(len(positions), np.float32)
    squares = x**2 + y**2
    # A row of `left` times a column of `right` is 1 + the squared distance between two points.
    left = np.column_stack([x, y, ones, 1 + squares])
    right = np.stack([-2 * x, -2 * y, squares, ones])
    sums, total = np.empty_like(left), -float(len(positions))
    for first in range(0, len(positions), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        nearness = np.reciprocal(left[rows] @ right)
        total += float(nearness.sum())
        sums[rows] = np.square(nearness, out=nearness) @ left
    return (positions * sums[:, 2] - (sums[:, 0] + 1j * sums[:, 1])) / total
