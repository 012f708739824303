"""Unit vectors on a plane: a kind of t-SNE for some landmarks, and the rest placed among them."""

from dataclasses import dataclass

import numpy as np

from framevec._util.progress import Progress, silent
from framevec.tasks.discovery.knn import nearest

LINKS = 32
"""How many neighbours pull on a landmark."""
GUIDES = 6
"""How many landmarks decide where another vector goes."""
STEPS = 300
GATHERING_STEPS = 80
"""In these first steps links pull much harder, so that each cluster ends in one piece."""
SLACK = 2.0
"""Links shorter than about this hardly pull, which leaves room to point at each dot."""
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Layout:
    landmarks: np.ndarray
    places: np.ndarray
    """Of the landmarks, as complex numbers: x + iy."""

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """Where other vectors belong. The landmarks stay where they are."""
        guides = nearest(vectors, self.landmarks, GUIDES)
        places = self.places[guides.rows]
        distances = np.maximum(1 - guides.cosines, 1e-6)
        # Guides in other clusters count for little, or they would pull it into the gap between.
        weights = 1 / distances**2 / (1 + np.abs(places - places[:, :1]) ** 2 / 25) ** 2
        return (weights * places).sum(axis=1) / weights.sum(axis=1)


def lay_out(landmarks: np.ndarray, progress: Progress = silent) -> Layout:
    """Time grows with the square of the number of landmarks. The result is repeatable."""
    count = len(landmarks)
    if count < 3:
        return Layout(landmarks, np.arange(count, dtype=np.complex64))
    starts, ends, strengths = _links(landmarks)
    places = _principal_plane(landmarks)
    velocity = np.zeros_like(places)
    for step in range(STEPS):
        is_gathering = step < GATHERING_STEPS
        exaggeration, momentum, slack = (12, 0.5, 1e-3) if is_gathering else (2, 0.85, SLACK)
        gaps = places[ends] - places[starts]
        squares = gaps.real**2 + gaps.imag**2
        pulls = gaps * (strengths / (1 + squares) * squares / (squares + slack**2))
        attraction = np.zeros_like(places)
        np.add.at(attraction, starts, pulls)
        np.add.at(attraction, ends, -pulls)
        force = attraction + _repulsion(places) / exaggeration
        velocity = momentum * velocity + count * force
        places = places + velocity
        progress("Laying out", step + 1, STEPS)
    return Layout(landmarks, places)


def _links(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of neighbours, and strengths that fall with rank and sum to a half."""
    ends = nearest(vectors, vectors, LINKS + 1).rows[:, 1:]
    starts = np.broadcast_to(np.arange(len(vectors))[:, None], ends.shape)
    by_rank = 1 / np.arange(2, 2 + ends.shape[1], dtype=np.float32)
    strengths = np.tile(by_rank, len(vectors))
    return starts.ravel(), ends.ravel(), strengths / (2 * strengths.sum())


def _principal_plane(vectors: np.ndarray) -> np.ndarray:
    """A small start that keeps the large-scale order, with noise to part equal vectors."""
    random = np.random.default_rng(0)
    centred = vectors - vectors.mean(axis=0)
    axes = random.standard_normal((vectors.shape[1], 2), np.float32)
    for _ in range(10):
        axes = np.linalg.qr(centred.T @ (centred @ axes)).Q
    plane = centred @ axes + random.normal(0, 0.01, (len(vectors), 2))
    return (plane @ [0.1, 0.1j]).astype(np.complex64)


def _repulsion(places: np.ndarray) -> np.ndarray:
    """The push of all points on each, a few rows at a time to stay in the processor's cache."""
    x, y, ones = places.real, places.imag, np.ones(len(places), np.float32)
    squares = x**2 + y**2
    # A row of `left` times a column of `right` is 1 + the squared distance between two points.
    left = np.column_stack([x, y, ones, 1 + squares])
    right = np.stack([-2 * x, -2 * y, squares, ones])
    sums, total = np.empty_like(left), -float(len(places))
    for first in range(0, len(places), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        nearness = np.reciprocal(left[rows] @ right)
        total += float(nearness.sum())
        sums[rows] = np.square(nearness, out=nearness) @ left
    return (places * sums[:, 2] - (sums[:, 0] + 1j * sums[:, 1])) / total
