"""`zihand recognize`, `zihand train recognizer` and `zihand compare`."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal

import typer

import zihand
from zihand.cli import show
from zihand.messages import Message

DATA = "Pen traces, images or databases: files, folders, zips or tars."


def recognize(
    files: Annotated[list[Path], typer.Argument(help=DATA, metavar="FILE...", readable=False)],
    model: Annotated[
        str | None,
        typer.Option(help="A model that you trained, or `mqdf` for the shipped MQDF alone, which is quicker."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many candidates.")] = 10,
    charset: Annotated[
        Literal["gb2312", "gb2312-1", "big5", "digits", "letters", "punctuation", "all"] | None,
        typer.Option(help="Which characters may be answers. [default: gb2312, or all of your own model's]"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each sample.")] = False,
) -> None:
    """Read handwritten characters, lines and pages."""
    problems: list[zihand.Skipped] = []
    ranks: list[int] = []
    read = 0

    def report(problem: zihand.Skipped) -> None:
        problems.append(problem)
        show.warn(Message("error", cause=problem.message))

    with show.errors_in_one_line():
        results = zihand.recognize(
            files, model=model, charset=charset, top=top, report=lambda one: show.skipped([one]), damaged=report
        )
        for result in results:
            sample, candidates, scores, problem = result
            is_text = len(result.text) > 1 and len(candidates) == 1
            read += 1
            if problem:
                report(zihand.Skipped(sample.source, problem))
            if sample.label and not is_text:
                ranks.append(candidates.index(sample.label) if sample.label in candidates else top)
            if as_json:  # even with no candidates, so that lines and samples stay in step
                scores = tuple(round(score, 6) for score in scores)
                line = {"label": sample.label, "candidates": candidates, "scores": scores, "source": sample.source}
                print(json.dumps(line | {"text": result.text}, ensure_ascii=False))
            elif candidates:
                for words in result.text.split("\n") if is_text else [" ".join(candidates)]:
                    print(show.one_line(sample.source), show.one_line(words), sep="\t")
        if not read and not problems:
            raise zihand.InputError(Message("no-samples"))
    if len(ranks) > 1 and not as_json:
        shares = (f"top-{k} {sum(rank < k for rank in ranks) / len(ranks):.2%}" for k in sorted({1, top}))
        show.warn(Message("recognized", count=len(ranks), shares=", ".join(shares)))
    raise typer.Exit(bool(problems))


def train_recognizer(
    data: Annotated[list[Path], typer.Argument(help=DATA, metavar="DATA...", readable=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    offline: Annotated[bool, typer.Option("--offline", help="Read images; pen traces are drawn as images.")] = False,
) -> None:
    """Train an MQDF recognizer on labelled samples."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        report = zihand.train_recognizer(data, output, offline=offline, progress=progress)
    show.skipped(report.skipped)
    sizes = Message(
        "model-sizes",
        classes=report.classes,
        samples=report.samples,
        writers=Message("count-writers", count=report.writers),
    )
    show.say(Message("made-model", model=report.model, view=report.view, sizes=sizes))


def compare(
    databases: Annotated[
        list[str], typer.Argument(help="A name for each database; repeat it to add paths.", metavar="NAME=PATH...")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the report.")],
    test_writers: Annotated[
        int | None, typer.Option(min=1, help="How many writers of each are kept for testing. [default: 22 in 122]")
    ] = None,
) -> None:
    """Compare handwriting databases, and how recognizers carry from one to another."""
    with show.errors_in_one_line(), show.progress_bar() as progress:
        paths = defaultdict(list)
        for argument in databases:
            name, _, path = argument.partition("=")
            if not name or not path:
                raise zihand.InputError(Message("not-name-path", argument=argument))
            paths[name].append(Path(path).expanduser())  # not every shell expands ~ after =
        report = zihand.compare(paths, output, test_writers=test_writers, progress=progress)
    show.skipped(report.skipped)
    for result in report.comparison.results:
        shares = ", ".join(f"top-{one.top} {one.share:.2%}" for one in result.score.accuracies)
        tested = result.test + " (document)" * result.document
        show.say(
            Message(
                "compared",
                view=result.view,
                train=" + ".join(result.train),
                test=tested,
                classes=result.score.classes,
                shares=shares,
            )
        )
    show.say(Message("made-report", page=report.page))
