"""Each kernel against a plain numpy statement of what it computes."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

from framevec._util.progress import silent
from framevec.words import cooccurrence, fasttext, glove, lsa, word2vec
from framevec.words.corpus import Corpus
from framevec.words.settings import Settings
from framevec.words.simd import floats, random_table
from framevec.words.subwords import ngram_keys

DIM = 20


@pytest.fixture
def corpus(write):
    """Lines of uneven length, with common words and words under the minimum count."""
    rng = np.random.default_rng(2)
    lines = [rng.zipf(1.3, rng.integers(1, 15)) for _ in range(300)]
    return Corpus.read([write("\n".join(" ".join(f"w{n}" for n in line) for line in lines))], 2)


def lines_of(corpus):
    ids = corpus.ids[:]
    return [line[line >= 0] for line in np.split(ids, np.flatnonzero(ids == -1))]


def negative_sampling(inputs, outputs, parts, block, settings, rate):
    words, lines, reaches, negatives = block
    current, entered, losses = {}, {}, []
    for centre in range(-settings.window, len(words) + settings.window):
        entering, leaving = centre + settings.window, centre - settings.window
        if entering < len(words):
            current[entering] = entered[entering] = inputs[parts[words[entering]]].mean(axis=0)
        if 0 <= centre < len(words):
            near = [n for n in current if 0 < abs(n - centre) <= reaches[centre]]
            if context := [n for n in near if lines[n] == lines[centre]]:
                sources = np.array([current[n] for n in context])
                sources = sources.mean(axis=0, keepdims=True) if settings.cbow else sources
                targets = [words[centre], *(n for n in negatives[centre] if n != words[centre])]
                labels = np.arange(len(targets)) == 0
                chances = 1 / (1 + np.exp(-sources @ outputs[targets].T))
                losses += list(-np.log(np.where(labels, chances, 1 - chances)).sum(axis=1))
                gains = rate * (labels - chances)
                changes = np.broadcast_to(gains @ outputs[targets], (len(context), inputs.shape[1]))
                np.add.at(outputs, targets, gains.T @ sources)
                current |= {n: current[n] + each for n, each in zip(context, changes, strict=True)}
        if leaving >= 0:
            np.add.at(inputs, parts[words[leaving]], current.pop(leaving) - entered[leaving])
    return losses


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize("subwords", [False, True])
def test_negative_sampling(corpus, cbow, subwords):
    settings = Settings.for_method("word2vec", cbow, dim=DIM, window=3, sample=0.01)
    starts = np.arange(len(corpus.words) + 1)
    parts = starts[:-1].astype(np.int32)
    if subwords:
        _, parts, starts = fasttext.decompose(corpus.words)
    tables = random_table(parts.max() + 1, DIM, 1, 0), random_table(len(corpus.words), DIM, 1, 1)
    expected = [floats(table).astype(np.float64) for table in tables]
    sampler = word2vec.Sampler(corpus.counts, 0.75, settings)
    block = sampler.block(corpus.ids[:400], np.random.default_rng(0))

    model = word2vec.Model(*tables, parts, starts)
    loss, predictions = word2vec.learn_block(model, block, settings, 0.05)

    losses = negative_sampling(*expected, np.split(parts, starts[1:]), block, settings, 0.05)
    assert predictions == len(losses)
    assert loss == pytest.approx(sum(losses), rel=1e-3)
    for table, reference in zip(tables, expected, strict=True):
        assert_allclose(floats(table), reference, atol=1e-3)


def test_the_sampler_follows_the_counts():
    counts = np.array([9000, 900, 100])
    sampler = word2vec.Sampler(counts, 0.75, Settings.for_method("word2vec", sample=0.01))
    block = sampler.block(np.tile(np.int32([0, 1, 2, -1, -2]), 6000), np.random.default_rng(0))
    scarcity = 0.01 * counts.sum() / counts
    kept = np.minimum(np.sqrt(scarcity) + scarcity, 1)
    assert_allclose(np.bincount(block.words) / 6000, kept, atol=0.02)
    drawn = np.bincount(block.negatives.ravel()) / block.negatives.size
    assert_allclose(drawn, counts**0.75 / (counts**0.75).sum(), atol=0.01)


def test_ngrams_have_equal_keys_exactly_when_they_are_equal():
    words = ["a", "where", "here", "héréré", "𝒳語"]
    ngrams = [
        (f"<{word}>"[start : start + length], place)
        for length in range(3, 7)
        for place, word in enumerate(words)
        for start in range(len(word) + 3 - length)
    ]
    keys, owners = ngram_keys(words)
    texts, places = zip(*ngrams, strict=True)
    assert tuple(owners) == places
    assert len(set(keys)) == len(set(texts)) == len(set(zip(keys, texts, strict=True)))


def test_past_the_limit_the_most_used_ngrams_stay(monkeypatch):
    monkeypatch.setattr(fasttext, "MAX_NGRAMS", 1)
    keys, parts, starts = fasttext.decompose(["abx", "q", "aby"])
    assert (len(keys), parts.tolist(), starts.tolist()) == (1, [0, 3, 1, 2, 3], [0, 2, 3, 5])


@pytest.mark.parametrize("pairs_at_once", [100, 1 << 20])
def test_cooccurrences(corpus, monkeypatch, pairs_at_once):
    monkeypatch.setattr(cooccurrence, "PAIRS_AT_ONCE", pairs_at_once)
    expected = Counter()
    for line in lines_of(corpus):
        for distance in range(1, 5):
            for pair in zip(line, line[distance:], strict=False):
                expected[min(pair), max(pair)] += 1 / distance
    pairs = cooccurrence.count_pairs(corpus, 4, 2, silent)[:].tolist()
    assert len(pairs) == len(expected)
    assert {(a, b): weight for a, b, weight in pairs} == pytest.approx(dict(expected), rel=1e-5)


def test_glove_steps():
    settings = Settings.for_method("glove", dim=DIM)
    pairs = np.array([(0, 1, 3.5), (1, 2, 40), (2, 2, 0.25), (0, 2, 1)], cooccurrence.PAIR)
    table, scalars = random_table(6, DIM, 0.5, 0), np.tile(np.float32([0, 1, 1]), (6, 1))
    vectors = floats(table)[:, :DIM].astype(np.float64)
    biases, bias_squares, vector_squares = np.zeros(6), np.ones(6), np.ones(6)

    loss, steps = glove.learn_pairs(table, scalars, pairs, settings)

    losses = []
    cells = [(0, 1, 3.5), (1, 0, 3.5), (1, 2, 40), (2, 1, 40), (2, 2, 0.5), (0, 2, 1), (2, 0, 1)]
    for word, context, count in cells:
        rows = [2 * word, 2 * context + 1]
        miss = vectors[rows[0]] @ vectors[rows[1]] + biases[rows].sum() - np.log(count)
        slope = min(1, (count / settings.x_max) ** 0.75) * miss
        losses.append(slope * miss / 2)
        gradients = slope * vectors[rows[::-1]]
        vector_squares[rows] += (gradients**2).mean(axis=1)
        bias_squares[rows] += slope**2
        vectors[rows] -= settings.rate * gradients / np.sqrt(vector_squares[rows, None])
        biases[rows] -= slope / np.sqrt(bias_squares[rows])
    assert (loss, steps) == pytest.approx((sum(losses), len(losses)), rel=1e-4)
    assert_allclose(floats(table)[:, :DIM], vectors, atol=1e-5)
    assert_allclose(scalars[:, glove.BIAS], biases, atol=1e-5)


def test_lsa_is_the_svd_of_the_weighted_matrix(corpus):
    lines = [line for line in lines_of(corpus) if len(line)]
    counts = np.array([np.bincount(line, minlength=len(corpus.words)) for line in lines]).T
    idf = 1 + np.log((1 + len(lines)) / (1 + np.count_nonzero(counts, axis=1)))
    matrix = (counts > 0) * (1 + np.log(counts.clip(min=1))) * idf[:, None] ** 2
    left, singular, _ = np.linalg.svd(matrix / np.linalg.norm(matrix, axis=0))
    expected = left[:, :8] * np.sqrt(singular[:8])

    trained = lsa.train(corpus, Settings.for_method("lsa", dim=8, epochs=40, threads=2), silent)

    assert_allclose(trained.matrix @ trained.matrix.T, expected @ expected.T, atol=1e-3)
    assert trained.losses[-1] == pytest.approx(1 - sum(singular[:8] ** 2) / len(lines), abs=1e-4)
