"""A Rasa project's config.yml and domain."""

import pytest

from framevec.formats import read
from framevec.runtime.values import DUCKLING_DIMENSIONS

NLU = """\
nlu:
- intent: faq/hours
  examples: |
    - open in [Rome]{"entity": "city", "role": "to"}?
- regex: code
  examples: |
    - [A-Z]{2}\\d+
- lookup: dish
  examples: |
    - pizza
"""
CONFIG = """\
language: en
pipeline:
- name: WhitespaceTokenizer
- name: DucklingEntityExtractor
  url: ${DUCKLING_URL}
  dimensions: [time, volume, amount-of-money]
- name: SpacyEntityExtractor
  dimensions: ["PERSON"]
- name: components.Sentiment
"""
DOMAIN = """\
intents:
- faq: {use_entities: []}
- nlu_fallback
- handoff
entities:
- city:
    roles: [to, from]
- code
- dish
- time
- number
"""


def test_what_a_project_needs_and_will_not_get_is_listed(cli, files):
    data = files.read_folder({"data/nlu.yml": NLU, "config.yml": CONFIG, "domain.yml": DOMAIN})
    assert data.dictionary.duckling == ["time", "amount-of-money"]
    assert {notice.kind for notice in data.notices} == {"unmet"}
    assert [str(notice).removeprefix(f"{files.folder}/") for notice in data.notices] == [
        "config.yml:4: Duckling's volume will not be found; add labels or a regex",
        "config.yml:7: spaCy's PERSON will be found only where the data labels them",
        "config.yml:9: the custom component components.Sentiment is not run",
        "domain.yml:4: the intent 'handoff' has no examples",
        "domain.yml:6: the role 'from' of 'city' has no labelled span",
        "domain.yml:11: the entity 'number' has no labelled span, lookup or regex",
    ]
    assert read(sorted(files.folder.iterdir())) == data
    assert "the model will not give: 6" in cli("inspect", files.folder).out


def test_duckling_without_dimensions_means_all(files):
    config = "pipeline:\n- name: DucklingEntityExtractor\n  dimensions: null\n"
    data = files.read_folder({"nlu.yml": NLU, "config.yml": config, "config-old.yml": CONFIG})
    assert data.dictionary.duckling == list(DUCKLING_DIMENSIONS)
    assert [notice.kind for notice in data.notices] == ["ignored", "unmet"]


@pytest.mark.parametrize(
    ("pipeline", "ignores_case"),
    [
        ("null", False),
        ("[{name: RegexFeaturizer}]", False),
        ("[{name: RegexFeaturizer, case_sensitive: False}]", True),
        ("[{name: RegexFeaturizer}, {name: RegexEntityExtractor}]", True),
        ("[{name: RegexEntityExtractor, case_sensitive: true}]", False),
    ],
)
def test_regexes_ignore_case_where_the_pipeline_does(files, pipeline, ignores_case):
    data = files.read_folder({"nlu.yml": NLU, "config.yml": f"pipeline: {pipeline}\n"})
    assert data.dictionary.regexes == {"code": ["(?i)" * ignores_case + r"[A-Z]{2}\d+"]}


def test_a_broken_domain_is_skipped(files):
    data = files.read_folder({"nlu.yml": NLU, "domain.yml": "intents: [a\n"})
    assert (len(data), [notice.kind for notice in data.notices]) == (1, ["skipped"])
