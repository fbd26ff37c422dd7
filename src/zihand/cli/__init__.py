"""The command line: parse, call the library, show the result."""

import atexit
import gc
import sys

import typer

from zihand.cli import fonts, hands, neural, pages, recognition, samples, show, studio
from zihand.cli.caches import keep_matplotlib_in_own_cache

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
train = typer.Typer(help="Train a model on your own data.", no_args_is_help=True, rich_markup_mode=None)
reproduce = typer.Typer(help="Run a paper's experiments.", no_args_is_help=True, rich_markup_mode=None)

for command in (
    studio.studio,
    hands.sheet,
    hands.collect,
    samples.samples,
    fonts.font,
    pages.write,
    hands.export,
    recognition.recognize,
    recognition.compare,
    neural.evaluate,
):
    app.command()(command)
train.command("recognizer")(recognition.train_recognizer)
train.command("cyclegan")(neural.train_cyclegan)
train.command("googlenet")(neural.train_googlenet)
reproduce.command("cyclegan")(neural.reproduce_cyclegan)
app.add_typer(train, name="train")
app.add_typer(reproduce, name="reproduce")


@app.callback()
def main() -> None:
    """Turn about 200 characters of your handwriting into a complete Chinese font, and recognize handwriting."""
    show.tolerate_any_console()
    keep_matplotlib_in_own_cache()
    # The collector would go over the libraries' objects again and again as they load, and at exit: half a second.
    gc.set_threshold(100_000)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    if "torch" not in sys.modules:  # nanobind would report each object that is left as a leak
        gc.freeze()
