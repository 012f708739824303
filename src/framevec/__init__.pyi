from ._util.parallel import set_threads
from ._version import __version__
from .data import (
    DataError,
    Dataset,
    Dictionary,
    Example,
    Frame,
    FramevecError,
    Label,
    ModelError,
    Notice,
    Slot,
    Source,
    Span,
)
from .data.calls import Call, Turn
from .data.schema import Tool
from .data.typed_values import Interval, Money
from .formats import as_dataset, read, to_dataframe, write
from .formats.writing import Written
from .runtime.model import Model, load
from .runtime.results import Guess, Hit, LogHit, Parse, Ranked, Request
from .runtime.routing.route import Route, ToolGuess
from .runtime.search.index.index import Index, open_index
from .runtime.values import resolve
from .tasks.auditing.audit import audit
from .tasks.auditing.findings import Finding
from .tasks.auditing.fix import Fixes, Refusal, fix
from .tasks.bulk.indexing import Indexed, index
from .tasks.bulk.parse import Parsed, parse_file
from .tasks.compacting import compact
from .tasks.comparison import Changes, Difference, changes_since, compare
from .tasks.discovery.groups import Group
from .tasks.discovery.suggest import Suggestion, Suggestions, suggest
from .tasks.evaluation.cross_validation import cross_validate
from .tasks.evaluation.evaluate import Confusion, Evaluation, TradeOff, evaluate
from .tasks.evaluation.metrics import Scores
from .tasks.evaluation.outcome import Outcome
from .tasks.renaming import Renamed, rename
from .tasks.routing.evaluation import (
    Answers,
    Routed,
    RouteEvaluation,
    cross_validate_routes,
    evaluate_routes,
)
from .tasks.training import train
from .tasks.transcripts import Heard, Transcript, rerank_transcripts
from .tasks.word_vectors.open import open_vectors, train_vectors

__all__ = [
    "Answers",
    "Call",
    "Changes",
    "Confusion",
    "DataError",
    "Dataset",
    "Dictionary",
    "Difference",
    "Evaluation",
    "Example",
    "Finding",
    "Fixes",
    "Frame",
    "FramevecError",
    "Group",
    "Guess",
    "Heard",
    "Hit",
    "Index",
    "Indexed",
    "Interval",
    "Label",
    "LogHit",
    "Model",
    "ModelError",
    "Money",
    "Notice",
    "Outcome",
    "Parse",
    "Parsed",
    "Ranked",
    "Refusal",
    "Renamed",
    "Request",
    "Route",
    "RouteEvaluation",
    "Routed",
    "Scores",
    "Slot",
    "Source",
    "Span",
    "Suggestion",
    "Suggestions",
    "Tool",
    "ToolGuess",
    "TradeOff",
    "Transcript",
    "Turn",
    "Written",
    "__version__",
    "as_dataset",
    "audit",
    "changes_since",
    "compact",
    "compare",
    "cross_validate",
    "cross_validate_routes",
    "evaluate",
    "evaluate_routes",
    "fix",
    "index",
    "load",
    "open_index",
    "open_vectors",
    "parse_file",
    "read",
    "rename",
    "rerank_transcripts",
    "resolve",
    "set_threads",
    "suggest",
    "to_dataframe",
    "train",
    "train_vectors",
    "write",
]
