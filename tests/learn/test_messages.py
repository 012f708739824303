from random import Random

import pytest
import torch

from framevec import Dictionary, Example
from framevec.learn.augment.messages import MessageWriter
from framevec.learn.augment.phrases import Phrases
from framevec.learn.augment.values import Augmenter
from framevec.learn.config import Hyperparameters
from framevec.runtime.requests import BEGIN, BEGIN_NEGATION, CHAT, INSIDE_NEGATION
from framevec.runtime.units import split_units


def samples(examples, language, **shares):
    def embed(texts):  # Texts with the same words are the same, and all others unrelated.
        return torch.eye(100)[[keys.setdefault(" ".join(t.split()), len(keys)) for t in texts]]

    keys = {}
    augmenter = Augmenter(examples, Dictionary(), Random(0), Hyperparameters(**shares))
    embeddings = {example.text: embed([example.text])[0] for example in examples}
    writer = MessageWriter(examples, Phrases.of(language), augmenter, embeddings, embed)
    return [*writer.samples(examples * 150)]


@pytest.mark.parametrize(
    "language, marked",
    [
        ("en-GB", "please fly to [Rome](city) and [Oslo](city)"),
        ("es", "quiero volar a [Roma](city) y [Oslo](city)"),
        ("de", "flieg nach [Rom](city) und [Oslo](city)"),
        ("fr", "réserve un vol pour [Rome](city) et [Oslo](city)"),
        ("zh", "请帮我订去[北京](city)和[上海](city)的票"),
    ],
)
def test_every_kind_of_message_keeps_its_values_and_has_a_tag_a_unit(example, language, marked):
    tidy, seen = example(marked, "fly"), set()
    for sample in samples([tidy], language, typo_share=0, lower_case_share=0):
        offsets = split_units(sample.example.text).offsets
        tags = sample.tags_at(offsets)
        seen.update(tags)
        assert {span.value for span in sample.example.slots} <= {s.value for s in tidy.slots}
        assert len(tags) == len(offsets)
        assert next(tag for tag in tags if tag != CHAT) in (BEGIN, BEGIN_NEGATION)
    assert seen == set(range(5))


def test_a_negation_that_the_bot_has_an_intent_for_is_taught_as_that_intent():
    texts = {"I want the news": "subscribe", "I don't want the news": "unsubscribe"}
    examples = [Example(*pair) for pair in texts.items()] + [Example("open the door", "open")]
    negated = {
        sample.example.intent
        for sample in samples(examples, "en", pair_share=0)
        if INSIDE_NEGATION in dict(sample.request_tags).values()
    }
    assert negated == {"unsubscribe", "open"}


def test_a_language_without_a_file_has_no_phrases():
    assert Phrases.of("ko") is Phrases.of(None) is Phrases.of("../en") is None


def test_a_typo_keeps_each_span_on_its_word(example):
    tidy = example("from [Lisbon](origin) to [Helsinki](goal) today", "fly")
    settings = Hyperparameters(typo_share=1, stray_sign_share=0, lower_case_share=0)
    augmenter = Augmenter([tidy], Dictionary(), Random(0), settings)
    for typed in (augmenter.vary(tidy) for _ in range(100)):
        assert [span.value[0] + span.value[-1] for span in typed.slots[:1]] in (["Ln"], ["Lo"])
        assert typed.text[typed.slots[1].start - 1 :].startswith(" H")
        assert typed.text[typed.slots[1].end] == " "
