"""The `framevec` command. Each command imports its heavy parts when it runs, to start fast."""

import io
import logging
import sys

import typer

from framevec.cli import (
    building,
    compacting,
    curation,
    data,
    demo,
    evaluation,
    fixing,
    indexing,
    queries,
    reranking,
    screen,
    serving,
    words,
)
from framevec.data import FramevecError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def framevec() -> None:
    """Utterances and their meanings in one vector space."""


app.command()(demo.demo)
app.command()(data.inspect)
app.command()(data.convert)
app.command()(building.train)
app.command()(queries.parse)
app.command()(queries.search)
app.command()(reranking.rerank)
app.command("eval")(evaluation.evaluate)
app.command()(building.add)
app.command()(building.remove)
app.command()(building.threshold)
app.command()(curation.audit)
app.command()(fixing.review)
app.command()(fixing.fix)
app.command()(curation.suggest)
app.command()(indexing.index)
app.command()(compacting.compact)
app.command()(serving.serve)
app.command("map")(serving.map_)
app.add_typer(words.app, name="words")


class _ScreenHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        show = screen.warn if record.levelno >= logging.WARNING else screen.tell
        show(record.getMessage())


def main() -> None:
    log = logging.getLogger("framevec")
    log.handlers = [_ScreenHandler()]
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON is UTF-8 whatever the locale, and half an emoji leaves as its JSON escape.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except (FramevecError, OSError) as error:
        screen.tell(f"error: {error}", "red")
        sys.exit(screen.BAD_INPUT)
