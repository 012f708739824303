"""The `framevec` command. Each command imports its heavy parts when it runs, to start fast."""

import io
import logging
import sys
from typing import Annotated, Any

import typer

from framevec._version import __version__
from framevec.cli import (
    audit,
    compact,
    demo,
    edit,
    evaluate,
    fix,
    index,
    inspect,
    parse,
    rerank,
    review,
    route,
    search,
    serve,
    train,
)
from framevec.cli.examples import EXAMPLES
from framevec.cli.output import BAD_INPUT, tell, warn
from framevec.cli.words import query as words
from framevec.data import FramevecError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"framevec {__version__}")
        raise typer.Exit


@app.callback()
def framevec(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Utterances and their meanings in one vector space."""


app.command()(demo.demo)
app.command()(inspect.inspect)
app.command()(inspect.convert)
app.command()(train.train)
app.command()(parse.parse)
app.command()(route.route)
app.command()(search.search)
app.command()(rerank.rerank)
app.command("eval")(evaluate.evaluate)
app.command()(edit.add)
app.command()(edit.remove)
app.command()(edit.threshold)
app.command()(audit.audit)
app.command()(review.review)
app.command()(fix.fix)
app.command()(fix.rename)
app.command()(audit.suggest)
app.command()(index.index)
app.command()(compact.compact)
app.command()(serve.serve)
app.command("map")(serve.map_)
app.add_typer(words.app, name="words")


def _with_examples(command: Any, *words: str) -> Any:
    """Give a command and those below it their examples, and take the type off their flags."""
    if examples := EXAMPLES.get(name := " ".join(words)):
        lines = (f"framevec {name} {arguments}" for arguments in examples)
        command.epilog = "\n".join(["Example:" if len(examples) == 1 else "Examples:", *lines])
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for word, below in getattr(command, "commands", {}).items():
        _with_examples(below, *words, word)
    return command


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        show = warn if record.levelno >= logging.WARNING else tell
        show(record.getMessage())


def main() -> None:
    """Run the command line. Bad input ends it with a message and status 2."""
    log = logging.getLogger("framevec")
    log.handlers = [_LogHandler()]
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON is UTF-8 whatever the locale, and half an emoji leaves as its JSON escape.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _with_examples(typer.main.get_command(app))()
    except (FramevecError, OSError) as error:
        tell(f"error: {error}", "red")
        sys.exit(BAD_INPUT)
