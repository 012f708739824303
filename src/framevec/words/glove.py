"""GloVe (Pennington et al. 2014): vectors whose products fit the log of co-occurrence counts.

The loss of a pair is min(1, (x / x_max) ** 0.75) * (w . c + b_w + b_c - log x) ** 2 / 2. AdaGrad
keeps one sum for a whole vector, not one for each number, which halves the memory to be fetched.
"""

import numpy as np

from framevec._util.progress import Progress
from framevec.words.cooccurrence import count_pairs
from framevec.words.corpus import Corpus
from framevec.words.epochs import Batch, Trained, run_epochs
from framevec.words.settings import Settings
from framevec.words.simd import dot, floats, kernel, load, prefetch, random_table, step, store

BLOCK = 1 << 16
_WEIGHT_POWER = 0.75
_AHEAD = 4  # How many pairs before their use rows are prefetched.

BIAS, BIAS_SQUARES, VECTOR_SQUARES = range(3)


def train(corpus: Corpus, settings: Settings, progress: Progress) -> Trained:
    """Count co-occurrences and fit them. A word's vector is the sum of its two."""
    pairs = count_pairs(corpus, settings.window, settings.threads, progress)
    # Word w has row 2w as a word and row 2w + 1 as a context.
    vectors = random_table(2 * len(corpus.words), settings.dim, 0.5 / settings.dim, settings.seed)
    scalars = np.ones((len(vectors), 3), np.float32)
    scalars[:, BIAS] = 0

    def learn(batch: Batch) -> tuple[float, int]:
        return learn_pairs(vectors, scalars, pairs[batch.span], settings)

    losses = run_epochs(learn, pairs.spans(BLOCK), settings, progress)
    both = floats(vectors)[:, : settings.dim]
    return Trained(both[0::2] + both[1::2], losses)


def learn_pairs(
    vectors: np.ndarray, scalars: np.ndarray, pairs: np.ndarray, settings: Settings
) -> tuple[float, int]:
    """One step for each pair in each direction. Gives the summed loss and the number of steps."""
    first, second = pairs["first"].copy(), pairs["second"].copy()
    # A word that meets itself counts from both sides, but in one cell of the matrix.
    counts = pairs["weight"] * (1 + (first == second).astype(np.float32))
    weights = np.minimum(counts / settings.x_max, 1) ** _WEIGHT_POWER
    rate, share = np.float32(settings.rate), np.float32(1 / settings.dim)
    return _descend(vectors, scalars, first, second, np.log(counts), weights, rate, share)


@kernel
def _descend(
    vectors: np.ndarray,
    scalars: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    goals: np.ndarray,
    weights: np.ndarray,
    rate: np.float32,
    share: np.float32,
) -> tuple[float, int]:
    loss, steps = 0.0, 0
    for n in range(len(first)):
        soon = min(n + _AHEAD, len(first) - 1)
        for side in range(2):
            prefetch(vectors, 2 * first[soon] + side)
            prefetch(vectors, 2 * second[soon] + side)
        for side in range(1 + (first[n] != second[n])):
            one, other = np.uint64(2 * first[n] + side), np.uint64(2 * second[n] + 1 - side)
            left, right = load(vectors, one), load(vectors, other)
            error = dot(left, right) + scalars[one, BIAS] + scalars[other, BIAS] - goals[n]
            slope = weights[n] * error
            left_step = _adapt(scalars, one, slope, share * dot(right, right))
            right_step = _adapt(scalars, other, slope, share * dot(left, left))
            store(vectors, one, left - rate * left_step * right)
            store(vectors, other, right - rate * right_step * left)
            loss += slope * error
            steps += 1
    return loss / 2, steps


@step
def _adapt(scalars: np.ndarray, row: int, slope: np.float32, power: np.float32) -> np.float32:
    """Step a row's bias, and give its vector's step. `power` is its partner's mean square."""
    scalars[row, BIAS_SQUARES] += slope * slope
    scalars[row, VECTOR_SQUARES] += slope * slope * power
    scalars[row, BIAS] -= slope / np.sqrt(scalars[row, BIAS_SQUARES])
    return slope / np.sqrt(scalars[row, VECTOR_SQUARES])
