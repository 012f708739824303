"""The `framevec` command. Each command imports its heavy parts when it runs, to start fast."""

import io
import logging
import sys

import typer

from framevec.cli import (
    audit,
    compact,
    demo,
    evaluate,
    fix,
    index,
    inspect,
    parse,
    rerank,
    serve,
    train,
)
from framevec.cli.output import BAD_INPUT, tell, warn
from framevec.cli.words import query as words
from framevec.data import FramevecError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def framevec() -> None:
    """Utterances and their meanings in one vector space."""


app.command()(demo.demo)
app.command()(inspect.inspect)
app.command()(inspect.convert)
app.command()(train.train)
app.command()(parse.parse)
app.command()(parse.search)
app.command()(rerank.rerank)
app.command("eval")(evaluate.evaluate)
app.command()(train.add)
app.command()(train.remove)
app.command()(train.threshold)
app.command()(audit.audit)
app.command()(fix.review)
app.command()(fix.fix)
app.command()(audit.suggest)
app.command()(index.index)
app.command()(compact.compact)
app.command()(serve.serve)
app.command("map")(serve.map_)
app.add_typer(words.app, name="words")


class _ScreenHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        show = warn if record.levelno >= logging.WARNING else tell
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
        tell(f"error: {error}", "red")
        sys.exit(BAD_INPUT)
