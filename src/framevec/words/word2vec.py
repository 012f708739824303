"""word2vec (Mikolov et al. 2013): skip-gram and CBOW, with negative sampling.

The words of a window share their negatives (Ji et al. 2016), so each row that is fetched serves
the whole window. A word's vector is the mean of its parts: itself here, and also its n-grams in
fastText. It is composed once as it enters the window, and written back once as it leaves.
"""

from typing import NamedTuple

import numpy as np

from framevec._util.progress import Progress
from framevec.words.corpus import LINE_END, Corpus
from framevec.words.epochs import Batch, Trained, diverged, run_epochs
from framevec.words.settings import Settings
from framevec.words.simd import (
    dot,
    floats,
    kernel,
    load,
    new_table,
    prefetch,
    random_table,
    step,
    store,
    zeros,
)

BLOCK = 1 << 15
_NOISE_POWER = 0.75
_AHEAD = 2  # How many positions before their use rows are prefetched.

# The sigmoid and the loss come from a table. Past its ends they are flat or straight.
_EDGE, _STEPS = 8, 128
_SCORES = np.linspace(-_EDGE, _EDGE, 2 * _EDGE * _STEPS + 1)
_CURVES = np.stack([1 / (1 + np.exp(-_SCORES)), np.log1p(np.exp(-abs(_SCORES)))], 1).astype("f4")


class Model(NamedTuple):
    """The input and output vectors, as tables of `simd`."""

    inputs: np.ndarray
    outputs: np.ndarray
    parts: np.ndarray
    """Rows of `inputs`. Word w is made of `parts[starts[w] : starts[w + 1]]`."""
    starts: np.ndarray


class Block(NamedTuple):
    """Subsampled text, with its random window sizes and negatives. Each array is by position."""

    words: np.ndarray
    lines: np.ndarray
    reaches: np.ndarray
    """How far the window goes to each side."""
    negatives: np.ndarray


def train(corpus: Corpus, settings: Settings, progress: Progress) -> Trained:
    """Train skip-gram or CBOW vectors for the corpus's words."""
    starts = np.arange(len(corpus.words) + 1)
    model = new_model(starts[:-1].astype(np.int32), starts, settings)
    losses = fit(model, corpus, _NOISE_POWER, settings, progress)
    vectors = floats(model.inputs)
    if settings.cbow:
        # Here a word's input vector is only ever trained within a mean. Its output vector is
        # trained alone, and the sum of the two is better than either.
        vectors += floats(model.outputs)
    else:
        vectors -= shared_direction(vectors)
    return Trained(vectors[:, : settings.dim], losses)


def shared_direction(vectors: np.ndarray) -> np.ndarray:
    """What negative sampling pushes into every vector alike. It only blurs the cosines."""
    return vectors.mean(axis=0, dtype=np.float64).astype(np.float32)


def new_model(parts: np.ndarray, starts: np.ndarray, settings: Settings) -> Model:
    inputs = random_table(parts.max() + 1, settings.dim, settings.dim**-0.5, settings.seed)
    return Model(inputs, new_table(len(starts) - 1, settings.dim), parts, starts)


def fit(
    model: Model, corpus: Corpus, noise_power: float, settings: Settings, progress: Progress
) -> list[float]:
    """Train, with negatives drawn by count ** noise_power. Gives the loss of each epoch."""
    sampler = Sampler(corpus.counts, noise_power, settings)

    def learn(batch: Batch) -> tuple[float, int]:
        block = sampler.block(corpus.ids[batch.span], batch.rng)
        return learn_block(model, block, settings, settings.rate * (1 - batch.done))

    losses = run_epochs(learn, corpus.ids.spans(BLOCK), settings, progress)
    untrained_loss = (1 + settings.negative) * np.log(2)
    if losses[-1] > 1.5 * untrained_loss:
        raise diverged(settings)
    return losses


class Sampler:
    """Subsamples the common words, and draws window sizes and negatives."""

    def __init__(self, counts: np.ndarray, noise_power: float, settings: Settings) -> None:
        self.settings = settings
        scarcity = (settings.sample or 1) * counts.sum() / counts
        # The two zeros are where the negative ids LINE_END and RARE land.
        self.keep_chance = np.append(np.sqrt(scarcity) + scarcity, [0, 0]).astype(np.float32)
        # Negatives are read in runs from one shuffled pool, which is far cheaper than drawing.
        size = max(32 * len(counts), 2 * BLOCK * settings.negative)
        bounds = np.cumsum(counts**noise_power)
        copies = np.diff(np.round(bounds * size / bounds[-1]).astype(np.int64), prepend=0)
        self.noise = np.repeat(np.arange(len(counts), dtype=np.int32), copies)
        np.random.default_rng(settings.seed).shuffle(self.noise)

    def block(self, ids: np.ndarray, rng: np.random.Generator) -> Block:
        kept = np.flatnonzero(rng.random(len(ids), np.float32) < self.keep_chance.take(ids))
        needed = len(kept) * self.settings.negative
        start = rng.integers(len(self.noise) - needed)
        return Block(
            words=ids[kept],
            lines=np.cumsum(ids == LINE_END, dtype=np.int32)[kept],
            reaches=rng.integers(1, self.settings.window + 1, len(kept), np.int32),
            negatives=self.noise[start : start + needed].reshape(-1, self.settings.negative),
        )


def learn_block(model: Model, block: Block, settings: Settings, rate: float) -> tuple[float, int]:
    """Update the model from one block. Gives the summed loss and the number of predictions."""
    slots = 1 << (2 * settings.window).bit_length()
    tables = (new_table(slots + 1, settings.dim) for _ in range(3))
    return _slide(model, block, *tables, settings.window, settings.cbow, np.float32(rate))


@kernel
def _slide(
    model: Model,
    block: Block,
    current: np.ndarray,
    entered: np.ndarray,
    changes: np.ndarray,
    window: int,
    cbow: bool,
    rate: np.float32,
) -> tuple[float, int]:
    """Slide the window over a block, with one SGD step at each position.

    `current` is a ring buffer of the window's vectors, and `entered` has them as they came in.
    """
    inputs, outputs, parts, starts = model
    words, lines, reaches, negatives = block
    spare = len(current) - 1
    ring = spare - 1
    context, pooled = np.empty(spare, np.uint32), np.full(1, spare, np.uint32)
    targets = np.empty(1 + negatives.shape[1], np.uint32)
    gains = np.empty((spare, len(targets)), np.float32)
    loss, predictions = 0.0, 0

    for centre in range(-window, len(words) + window):
        entering, leaving = centre + window, centre - window
        if centre >= 0 and entering + _AHEAD < len(words):
            word = words[entering + _AHEAD]
            for place in range(starts[word], starts[word + 1]):
                prefetch(inputs, parts[place])
            prefetch(outputs, words[centre + _AHEAD])
            for place in range(negatives.shape[1]):
                prefetch(outputs, negatives[centre + _AHEAD, place])

        if entering < len(words):
            first, last = starts[words[entering]], starts[words[entering] + 1]
            vector = _mean(inputs, parts, first, last)
            store(current, entering & ring, vector)
            store(entered, entering & ring, vector)

        if 0 <= centre < len(words):
            size = _find_context(context, centre, reaches[centre], lines, ring)
            count = _find_targets(targets, centre, words, negatives)
            if size and cbow:
                store(current, spare, _mean(current, context, 0, size))
                loss += _contrast(current, pooled, 1, outputs, targets, count, rate, gains, changes)
                _add_to_all(current, context, 0, size, load(changes, 0))
                predictions += 1
            elif size:
                loss += _contrast(
                    current, context, size, outputs, targets, count, rate, gains, changes
                )
                for i in range(size):
                    store(current, context[i], load(current, context[i]) + load(changes, i))
                predictions += size

        if leaving >= 0:
            change = load(current, leaving & ring) - load(entered, leaving & ring)
            _add_to_all(inputs, parts, starts[words[leaving]], starts[words[leaving] + 1], change)
    return loss, predictions


@step
def _find_context(
    context: np.ndarray, centre: int, reach: int, lines: np.ndarray, ring: int
) -> int:
    size = 0
    for position in range(max(centre - reach, 0), min(centre + reach + 1, len(lines))):
        context[size] = position & ring
        size += (position != centre) & (lines[position] == lines[centre])
    return size


@step
def _find_targets(
    targets: np.ndarray, centre: int, words: np.ndarray, negatives: np.ndarray
) -> int:
    """The centre word, then those of its negatives that differ from it."""
    targets[0], count = words[centre], 1
    for place in range(negatives.shape[1]):
        targets[count] = negatives[centre, place]
        count += negatives[centre, place] != words[centre]
    return count


@step
def _contrast(
    vectors: np.ndarray,
    sources: np.ndarray,
    size: int,
    outputs: np.ndarray,
    targets: np.ndarray,
    count: int,
    rate: np.float32,
    gains: np.ndarray,
    changes: np.ndarray,
) -> np.float32:
    """One gradient step on telling the first target from the others, for each source.

    Updates the targets, leaves the change of each source in `changes`, and gives the loss.
    """
    loss = np.float32(0)
    for i in range(size):
        source = load(vectors, sources[i])
        for j in range(count):
            gains[i, j] = dot(source, load(outputs, targets[j]))
    for i in range(size):
        change = zeros(outputs)
        for j in range(count):
            sign = np.float32(1 if j else -1)
            error, cost = _logistic(sign * gains[i, j])
            loss += cost
            gains[i, j] = -sign * rate * error
            change += gains[i, j] * load(outputs, targets[j])
        store(changes, i, change)
    for j in range(count):
        target = load(outputs, targets[j])
        for i in range(size):
            target += gains[i, j] * load(vectors, sources[i])
        store(outputs, targets[j], target)
    return loss


@step
def _logistic(score: np.float32) -> tuple[np.float32, np.float32]:
    """sigmoid(score) and log(1 + exp(score))."""
    edge = np.float32(_EDGE)
    # Written so that NaN lands inside the table too.
    bounded = score if score > -edge else -edge
    bounded = bounded if bounded < edge else edge
    place = np.uint32(bounded * np.float32(_STEPS) + np.float32(_EDGE * _STEPS + 0.5))
    return _CURVES[place, 0], _CURVES[place, 1] + np.float32(0.5) * (score + abs(score))


@step
def _mean(table: np.ndarray, rows: np.ndarray, first: int, last: int) -> object:
    total = zeros(table)
    for place in range(first, last):
        total += load(table, rows[place])
    return np.float32(1) / np.float32(last - first) * total


@step
def _add_to_all(table: np.ndarray, rows: np.ndarray, first: int, last: int, change: object) -> None:
    for place in range(first, last):
        store(table, rows[place], load(table, rows[place]) + change)
