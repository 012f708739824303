"""From tool schemas and logged calls to a model that routes.

The network is an ordinary one, trained on the aligned calls. Some calls are held out from it, so
that the threshold is measured on the very network that is saved. They then join everything else
that the model has: its exemplars, priors, aliases and classifiers of words.
"""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from random import Random

from framevec._util.progress import Progress
from framevec.data import DataError, Dataset, Dictionary, Example
from framevec.data.calls import Turn
from framevec.data.logged_calls import turns_of, with_tools
from framevec.learn.config import Options
from framevec.learn.routing.alignment import Alignment, language_for
from framevec.learn.routing.arguments import dictionary_of, tool_classifier, tool_models
from framevec.learn.routing.confidence import USUAL, fit_confidence, threshold_for
from framevec.learn.routing.places import name_words
from framevec.learn.trainer import fit
from framevec.learn.training_set import hold_out
from framevec.runtime.edits import build
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.routing.router import Router
from framevec.runtime.routing.stored import MAX_DESCRIPTION, Stored
from framevec.runtime.slots.gazetteer import shown_by
from framevec.runtime.storage import ModelFiles

log = logging.getLogger(__name__)

USUAL_PRECISION = 0.97


def fit_router(
    data: Dataset,
    options: Options,
    precision: float | None,
    dev: Dataset | None,
    progress: Progress,
) -> Model:
    """Train on the calls, and set the threshold at which answers have this precision."""
    precision = USUAL_PRECISION if precision is None else precision
    if isinstance(precision, bool) or not 0 <= precision <= 1:
        raise DataError(f"The precision is a share from 0 to 1, such as 0.97, not {precision}.")
    if options.recipe != "default":
        raise DataError("Arguments need spans, which the paper's recipe lacks. Train by default.")
    data = with_tools(data)
    examples = data.for_training()
    turns, others = turns_of(examples), [e for e in examples if not isinstance(e, Turn)]
    judged = turns_of(data.for_calibration() if dev is None else with_tools(dev, data.tools))
    early, language = turns, language_for(turns)
    if turns and not judged:
        early, judged = map(turns_of, hold_out(turns, Random(options.seed)))
    progress("Aligning", 0, 1)
    known = Alignment(early, data.tools, language)
    whole = Alignment([*early, *judged], data.tools, language)
    unseen = [whole.example(text) for text in whole.texts[len(known.texts) :]]
    progress("Aligning", 1, 1)

    dictionary = dictionary_of(known) + data.dictionary
    network_data = Dataset(_examples(known) + others, dictionary=dictionary)
    trained = fit(network_data, options, Dataset([*unseen]), progress)
    progress("Exporting", 0, 1)
    pipeline = trained.model().pipeline
    stored = calibrated(pipeline, _stored(known), judged, precision)
    files = ModelFiles(pipeline.files)
    if early is not turns:
        learned = _stored(whole)
        stored = replace(stored, models=learned.models, by_words=learned.by_words)
        examples = _examples(whole) + others
        synonyms = Dictionary(synonyms=shown_by(examples).synonyms)
        files.put_record("dictionary", asdict(synonyms + pipeline.dictionary))
        files = build(files, examples, pipeline.intents.calibration).files
    stored.store(files)
    progress("Exporting", 1, 1)
    _report(stored)
    return Model(Pipeline(files, pipeline.encoder))


def calibrated(
    pipeline: Pipeline, stored: Stored, turns: Sequence[Turn], precision: float
) -> Stored:
    """With the confidence's weights and the threshold, from turns that nothing has learned from."""
    router = Router(pipeline, stored)
    turns = [turn for turn in turns if stored.can_judge(turn)]
    drafts = [*router.drafts_of_turns(turns)]
    evidence, right = [], []
    for turn, (draft, *more) in zip(turns, drafts, strict=True):
        if draft.evidence and not more:
            evidence.append(draft.evidence)
            right.append((draft.call,) == turn.calls)
    fitted = fit_confidence(evidence, right)
    threshold = threshold_for(precision, fitted, evidence, right)
    router.stored = stored = replace(stored, weights=fitted.weights, threshold=threshold)
    routes = [router.decide(turn.text, each) for turn, each in zip(turns, drafts, strict=True)]
    answers = [turn.has_calls(r.calls) for turn, r in zip(turns, routes, strict=True) if r.calls]
    measured = {"held_out": len(turns), "answered": len(answers), "right": sum(answers)}
    return replace(stored, calibration={"precision": precision} | measured)


def _examples(alignment: Alignment) -> list[Example]:
    """The aligned turns. A tool's name and its description are examples of it too."""
    examples: list[Example] = [*map(alignment.example, alignment.texts)]
    for tool in alignment.tools.values():
        texts = " ".join(name_words(tool.name)), tool.description[:MAX_DESCRIPTION].strip()
        examples += [Example(text, tool.name, source=tool.source) for text in texts if text]
    return examples


def _stored(alignment: Alignment) -> Stored:
    return Stored(
        tools=dict(alignment.tools),
        models=tool_models(alignment),
        by_words=tool_classifier(alignment),
        language=alignment.language,
        weights=USUAL,
    )


def _report(stored: Stored) -> None:
    for name, model in stored.models.items():
        if model.composed:
            log.info(f"{name} is left to the LLM, which writes its {', '.join(model.composed)}.")
    if unlogged := [name for name in stored.tools if name not in stored.models]:
        names = ", ".join(unlogged[:5]) + ", ..." * (len(unlogged) > 5)
        log.info(f"Tools with no logged call are only ranked ({len(unlogged):,}): {names}")
    if stored.calibration["held_out"]:
        log.info(
            "For a precision of {precision:g}, the threshold is {0:.3f}. Of {held_out:,} held-out "
            "turns it answers {answered:,}, {right:,} of them as the LLM did.".format(
                stored.threshold, **stored.calibration
            )
        )
