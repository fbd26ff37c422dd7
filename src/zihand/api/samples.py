"""Seeing and mending the samples in a `.hand` file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import TypedDict, Unpack

from zihand.api.hands import doubtful_path, shown_doubtful
from zihand.api.outputs import Outputs
from zihand.capture import mending
from zihand.capture.merging import Accepted, characters
from zihand.errors import InputError, OutputError
from zihand.files import PathName
from zihand.formats import hand as hand_file
from zihand.formats.entries import CROSSED_OUT, Entry, Hand, State
from zihand.messages import Message


@dataclass(frozen=True)
class KeptSample:
    """A sample in a `.hand`.

    id: picks it from all others, and stays the same when its label changes.
    state: "in use"; "replaced" by one written later; "set aside" for its `doubt`; or "chosen" in the studio.
    basis: whose word its label is: "guessed", "stated", "inherited" from a version 1 file, "accepted" or "decided".
    """

    id: str
    label: str
    source: str
    state: State
    basis: str
    doubt: Message | None


class Pick(TypedDict, total=False):
    """Which samples are meant: those that meet every condition that is given.

    chars: with one of these labels. ids: with one of these ids. doubtful: set aside.
    source: from a file of this name; or more narrowly, "scan.pdf, page 2" or "page1.jpg, row 3".
    """

    chars: str | Iterable[str] | None
    source: PathName | None
    ids: str | Iterable[str] | None
    doubtful: bool


def list_samples(hand: PathName, **pick: Unpack[Pick]) -> tuple[KeptSample, ...]:
    """The samples of a `.hand`, by source and then by character; or those that `pick` means."""
    held = hand_file.read(Path(hand))
    return _described(held, _picked(held, pick))


def show_samples(hand: PathName, output: PathName, **pick: Unpack[Pick]) -> tuple[KeptSample, ...]:
    """As `list_samples`, and draw the first 400 in a `.png`, each beside its label."""
    from zihand.output.doubtful import samples_picture  # slow to load

    path = Path(output)
    if path.suffix.lower() != ".png":
        raise OutputError(Message("wrong-suffix", path=path, suffix=".png"))
    outputs, held = Outputs(path, inputs=[hand]), hand_file.read(Path(hand))
    samples = _described(held, entries := _picked(held, pick))
    notes = [one.doubt or _standing(one) for one in samples]
    outputs.write({path: samples_picture(Message("picture-samples", count=len(samples)), entries, notes)})
    return samples


def remove_samples(hand: PathName, **pick: Unpack[Pick]) -> tuple[KeptSample, ...]:
    """Delete the samples' ink for good, and return them as they were. Their files will not bring them back."""

    def remove(held: Hand, entries: list[Entry]) -> tuple[KeptSample, ...]:
        samples = _described(held, entries)
        mending.remove(held, entries)
        return samples

    if not any(pick.values()):
        raise InputError(Message("pick-nothing"))
    return _mended(Path(hand), pick, remove)


def relabel_sample(hand: PathName, label: str, **pick: Unpack[Pick]) -> KeptSample:
    """Put one sample in use under `label`, which nothing that is collected later overrules."""

    def change(held: Hand, entries: list[Entry]) -> tuple[KeptSample, ...]:
        if len(entries) > 1:
            raise InputError(Message("pick-many", hand=hand, count=len(entries)))
        mending.relabel(held, entries[0], label)
        return _described(held, entries)

    return _mended(Path(hand), pick, change)[0]


def accept_samples(hand: PathName, **pick: Unpack[Pick]) -> tuple[KeptSample, ...]:
    """Believe samples that were set aside, and return those that are changed.

    By `chars`, it is any but what was crossed out. With no `chars`, guesses are left as well. By `ids` it is any at
    all; and one that was not set aside becomes the one that is drawn.
    """

    def accept(held: Hand, entries: list[Entry]) -> tuple[KeptSample, ...]:
        vouched = Accepted(frozenset(entry.char for entry in entries if pick.get("chars")), stated=True)
        for entry in entries:
            if pick.get("ids"):
                mending.relabel(held, entry, entry.char)
            elif entry.doubt:
                held.put(vouched.applied(entry))
        changed = [entry for entry in entries if held.inks.get(entry.digest, entry) is not entry]
        if not changed and (left := next((entry for entry in entries if entry.doubt), None)):
            why = CROSSED_OUT if left.doubt == CROSSED_OUT else Message("label-guessed")
            raise InputError(Message("stays-aside", hand=hand, char=left.char, why=why, id=left.id))
        return _described(held, changed)

    return _mended(Path(hand), pick, accept)


def _standing(sample: KeptSample) -> Message:
    return Message(f"basis-{sample.basis}", state=Message(f"state-{sample.state.replace(' ', '-')}"))


def _mended(
    path: Path, pick: Pick, mend: Callable[[Hand, list[Entry]], tuple[KeptSample, ...]]
) -> tuple[KeptSample, ...]:
    hand_file.read(path)  # or a mistyped name would leave a lock behind
    with hand_file.editing(path) as held:
        if not (entries := _picked(held, pick)):
            raise InputError(Message("pick-none", path=path))
        samples = mend(held, entries)
    outputs = Outputs(None)
    if outputs.own(doubtful_path(path)):  # it would go on showing what was removed
        outputs.write(shown_doubtful(held.entries, path)[1])
    return samples


def _picked(held: Hand, pick: Pick) -> list[Entry]:
    if unknown := pick.keys() - Pick.__optional_keys__:
        raise TypeError(f"samples are not picked by {', '.join(sorted(unknown))}")
    entries = [entry for entry in held.states() if entry.doubt or not pick.get("doubtful")]
    if (chars := pick.get("chars")) is not None:
        labels = characters(chars, "chars")
        entries = [entry for entry in entries if entry.char in labels]
    if (source := pick.get("source")) is not None:
        name = PureWindowsPath(source).name.casefold()  # a hand has no folders, after either kind of slash
        entries = [entry for entry in entries if f"{entry.sample.source}, ".casefold().startswith(f"{name}, ")]
    if (given := pick.get("ids")) is not None:
        ids = {one.strip().lower() for one in ([given] if isinstance(given, str) else given)}
        if missing := ids - {entry.id for entry in held.states()}:
            raise InputError(Message("no-such-id", id=min(missing)))
        entries = [entry for entry in entries if entry.id in ids]
    return entries


def _described(held: Hand, entries: list[Entry]) -> tuple[KeptSample, ...]:
    """Those pieces of ink, as the hand has them now."""
    digests = {entry.digest for entry in entries}
    return tuple(
        KeptSample(one.id, one.char, one.sample.source, state, one.basis.name.lower(), one.doubt)
        for one, state in held.states().items()
        if one.digest in digests
    )
