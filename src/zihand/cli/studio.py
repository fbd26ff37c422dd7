"""`zihand studio`."""

import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from zihand.cli import show
from zihand.messages import Message


def studio(
    hand: Annotated[Path, typer.Argument(help="The .hand file to keep samples in.", readable=False)] = Path("me.hand"),
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="[default: 8642, or any that is free]")] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let a tablet on this network in, by a secret link.")] = False,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Do it all in your browser: write or drop in photos, check the samples, make the font."""
    import segno  # these are slow to load

    from zihand.studio.serve import serve

    def announce(link: str, others: list[str]) -> None:
        show.say(Message("studio-started", link=link, hand=hand))
        if others:
            segno.make_qr(others[0]).terminal(compact=True)
            show.say(Message("studio-tablet", links=", ".join(others)))
            show.say(Message("studio-lan-warning"))
        if browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    with show.errors_in_one_line():
        serve(hand, port, lan, announce)
