"""The ``stance`` commands: train an adapter, check a model, and draw pairs to label."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

from polar_assets.cli.printing import console, print_table, say, tell
from polar_assets.cli.results import StudyFolder
from polar_assets.escaping import write_csv
from polar_core.errors import PolarError
from polar_core.text.recipe import PRESETS

if TYPE_CHECKING:
    from pandas import DataFrame
    from rich.progress import Progress

app = Typer(help="Train a stance model, check one, or draw pairs to label.", no_args_is_help=True)

PairFile = Annotated[
    Path, Argument(metavar="PAIRS", help="A table with body_parent, body_child and label.")
]
Communities = Annotated[
    list[str] | None, Option("--community", metavar="NAME", help="Only this community. Repeatable.")
]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="KEY=NAME", help="Name a column, as under columns in polar.toml."),
]
DateFormat = Annotated[
    str | None, Option(help="day-first, month-first or a strptime pattern, if dates are ambiguous.")
]


@app.command()
def train(
    pairs: PairFile,
    out: Annotated[Path, Option(metavar="FOLDER", help="A new folder for the adapter.")],
    preset: Annotated[
        Literal["default", "fast", "large", "paper"],
        Option(help="An encoder of 12, 6 or 24 layers, or the paper's language model."),
    ] = "default",
    base: Annotated[
        str | None, Option(help="The model to adapt, or an adapter to train further.")
    ] = None,
    teacher: Annotated[
        str | None, Option(help="A stance model whose probabilities to learn from.")
    ] = None,
    teacher_share: Annotated[
        float | None, Option(help="The teacher's share of each target. By default, 0.5.")
    ] = None,
    swap: Annotated[
        bool, Option("--swap", help="Also learn from the teacher with parent and reply swapped.")
    ] = False,
    kind: Annotated[
        Literal["encoder", "causal"] | None,
        Option(help="An encoder with a head, or a language model read on the label words."),
    ] = None,
    epochs: Annotated[int | None, Option(help="Passes over the training pairs.")] = None,
    learning_rate: Annotated[float | None, Option(help="The peak rate.")] = None,
    batch_size: Annotated[int | None, Option(help="Pairs per step.")] = None,
    max_tokens: Annotated[int | None, Option(help="The longest input, also in scoring.")] = None,
    rank: Annotated[int | None, Option(help="The rank of the LoRA matrices.")] = None,
    seed: Annotated[int | None, Option(min=0, help="Seeds the weights and the order.")] = None,
    leave_out: Annotated[
        list[str] | None, Option(metavar="NAME", help="Never train on this community. Repeatable.")
    ] = None,
    column: Columns = None,
    date_format: DateFormat = None,
) -> None:
    """Train a LoRA adapter on the earliest 80% of the pairs. Repeat the command to resume."""
    changes: dict[str, Any] = {
        "base": base,
        "teacher": teacher,
        "teacher_share": teacher_share,
        "swap": swap,
        "kind": kind,
        "epochs": epochs,
        "learning_rate": learning_rate,
        "batch_size": batch_size,
        "max_tokens": max_tokens,
        "rank": rank,
        "seed": seed,
    }
    recipe = replace(PRESETS[preset], **{k: v for k, v in changes.items() if v is not None})
    table = _read(pairs, column, date_format)

    from polar_core.text.networks.training import train_stance

    with _bar("Training") as bar:
        training, asking = bar.task_ids[0], bar.add_task("Asking the teacher", visible=False)
        card = train_stance(
            table,
            out,
            recipe,
            leave_out=leave_out or (),
            progress=lambda step, total: bar.update(training, completed=step, total=total),
            teacher_progress=lambda n, total: bar.update(
                asking, completed=n, total=total, visible=True
            ),
        )
    figures = ("weights", "validation_loss", "validation_accuracy", "temperature")
    print_table(figures, ([one[name] for name in figures] for one in card["candidates"]))
    say(f"Trained on {card['n_train']:,} pairs, and kept the candidate '{card['weights']}'.")
    say(f"Next: polar stance evaluate {pairs} --model {out} --part test")


@app.command()
def evaluate(
    pairs: PairFile,
    model: Annotated[
        str | None,
        Option(help="A folder or a name, as for stance.model. By default, polar-stance."),
    ] = None,
    part: Annotated[
        Literal["all", "validation", "test"],
        Option(help="In time order, test is the last 10% and validation the 10% before it."),
    ] = "all",
    community: Communities = None,
    csv: Annotated[bool, Option("--csv", help="Write the figures as CSV.")] = False,
    column: Columns = None,
    date_format: DateFormat = None,
) -> None:
    """Compare a model with labels, on the pairs that it was not trained or calibrated on."""
    from polar_core.text.evaluation import confusion_matrix, metrics_by_group
    from polar_core.text.labelled_pairs import in_communities, split_pairs
    from polar_core.text.stance import score_stance, seen_in_training
    from polar_core.text.weight import PROBABILITIES

    table = split_pairs(_read(pairs, column, date_format))
    if community:
        table = table[in_communities(table, community)]
    if part != "all":
        table = table[table["part"] == part]
    for used, how in (("train", "trained"), ("validation", "calibrated")):
        seen = seen_in_training(table["parent_body"], table["body"], model, part=used)
        if used != part and seen.any():
            tell(f"Leaving out {seen.sum():,} pairs that the model was {how} on.")
            table = table[~seen]
    if table.empty:
        raise PolarError(f"{pairs}: no pair is left to check the model on. Label new ones.")
    with _bar("Scoring", len(table)) as bar:
        scores = score_stance(
            table["parent_body"],
            table["body"],
            model=model,
            progress=lambda done: bar.advance(bar.task_ids[0], done),
        )
    probabilities = scores[list(PROBABILITIES)].to_numpy()
    metrics = metrics_by_group(table, probabilities)
    if csv:
        write_csv(metrics, sys.stdout)
        return
    confusion = confusion_matrix(table["label"].to_numpy(int), probabilities)
    say("Estimates, with 95% intervals.\n")
    _print_across(metrics, ["group", "n_pairs"], "metric", "{estimate:.3f}")
    say("\nWhat the model says (columns) of the pairs with each label (rows).\n")
    _print_across(confusion, ["label"], "predicted", "{n_pairs} = {estimate:.3f}")


@app.command()
def sample(
    study: StudyFolder,
    out: Annotated[Path, Option(metavar="FILE", help="The CSV file to write.")],
    size: Annotated[int, Option("--size", "-n", min=1, help="How many pairs.")] = 300,
    community: Communities = None,
    seed: Annotated[int, Option(min=0, help="Seeds the draw.")] = 0,
) -> None:
    """Draw random pairs to label. They carry no author, and no score that could sway a label."""
    from polar_assets.labelling import write_sample
    from polar_assets.study import Study

    n_drawn = write_sample(Study.open(study), out, size, community or [], seed)
    say(f"{out}: {n_drawn:,} pairs. It holds comment text, so keep it private.")
    say(f"Write disagree, neutral or agree under label. Then: polar stance evaluate {out}")


def _read(path: Path, columns: list[str] | None, date_format: str | None) -> DataFrame:
    from polar_core.sources.options import COLUMN_KEYS, ReadOptions
    from polar_core.sources.pair_table import read_pairs

    named = {key: name for key, _, name in (entry.partition("=") for entry in columns or ())}
    if unknown := sorted(set(named) - set(COLUMN_KEYS)):
        raise PolarError(f"--column {unknown[0]}: the keys are {', '.join(COLUMN_KEYS)}.")
    return read_pairs(path, ReadOptions(columns=named, date_format=date_format))


@contextmanager
def _bar(description: str, total: int | None = None) -> Iterator[Progress]:
    from rich.progress import Progress

    with Progress(console=console(stderr=True), speed_estimate_period=300) as bar:
        bar.add_task(description, total=total)
        yield bar


def _print_across(figures: DataFrame, rows: list[str], across: str, pattern: str) -> None:
    """Print estimates with their intervals, with one column for each value of ``across``."""

    def cell(figure: dict[str, Any]) -> str:
        if math.isnan(figure["estimate"]):
            return "not estimable"
        return f"{pattern} ({{low:.3f}} to {{high:.3f}})".format(**figure)

    print_table(
        [*rows, *figures[across].unique()],
        (
            [*map(str, keys), *map(cell, group.to_dict("records"))]
            for keys, group in figures.groupby(rows, sort=False)
        ),
    )
