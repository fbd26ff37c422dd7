"""`zihand samples`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import zihand
from zihand.cli import show
from zihand.messages import Message

if TYPE_CHECKING:
    from zihand.api.samples import Pick


def samples(
    hand: Annotated[Path, typer.Argument(help="A .hand file.", readable=False)],
    chars: Annotated[list[str] | None, typer.Argument(help="Pick those of these characters.", metavar="[字…]")] = None,
    source: Annotated[str | None, typer.Option(help="Pick those from this file.", metavar="NAME")] = None,
    ids: Annotated[list[str] | None, typer.Option("--id", help="Pick this very sample.", metavar="ID")] = None,
    doubtful: Annotated[bool, typer.Option("--doubtful", help="Pick those that are set aside.")] = False,
    picture: Annotated[Path | None, typer.Option("--picture", "-o", help="Draw them in this .png.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Delete their ink for good.")] = False,
    relabel: Annotated[str | None, typer.Option(help="Say which character it is.", metavar="字")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Believe their labels. A cross-out needs --id.")] = False,
) -> None:
    """List the samples in a .hand file; or pick some, and draw, remove, relabel or accept them."""
    pick: Pick = {"chars": chars or None, "source": source, "ids": ids or None, "doubtful": doubtful}
    with show.errors_in_one_line():
        if (picture is not None) + remove + (relabel is not None) + accept > 1:
            raise zihand.InputError(Message("samples-one-action"))
        if picture:
            found, outcome = zihand.show_samples(hand, picture, **pick), "samples-shown"
        elif remove:
            found, outcome = zihand.remove_samples(hand, **pick), "samples-removed"
        elif relabel is not None:
            found, outcome = (zihand.relabel_sample(hand, relabel, **pick),), "samples-relabelled"
        elif accept:
            found, outcome = zihand.accept_samples(hand, **pick), "samples-accepted"
        else:
            found, outcome = zihand.list_samples(hand, **pick), "samples-listed"
        for one in found:
            doubt = one.doubt.worded() if one.doubt else ""
            columns = one.id, one.label, "removed" if remove else one.state, one.basis, one.source, doubt
            typer.echo("\t".join(map(show.one_line, columns)).rstrip())
    show.warn(Message(outcome, samples=Message("count-samples", count=len(found)), picture=picture))
