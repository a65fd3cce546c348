"""The communities side by side, on the one score that does not depend on their size."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure as Canvas

from polar_assets.escaping import escape_control_characters
from polar_assets.report import digits
from polar_assets.report.blocks import Block, Column, Figure, Table
from polar_assets.report.drawing import BLUE, GREY, PALE
from polar_assets.report.results import Results
from polar_assets.report.sections.timelines import ALIGNMENT
from polar_core.analysis.finding import sentences

DRAWN_COMMUNITIES = 25
LISTED_COMMUNITIES = 50
NAME_LENGTH = 32

_QUESTIONS = {
    "camps": "Camps?",
    "change": "Change?",
    "association": "Language tracks?",
    "forecast": "Language predicts?",
}


def blocks(study: Results) -> Iterator[Block]:
    whole = study.query("""
        select community, verdict, alignment, alignment_low, alignment_high
        from period_scores where period = 'all'
    """)
    answers = study.query("select community, question, answer from findings")
    answers = answers.pivot(index="community", columns="question", values="answer")
    rows = study.sizes.merge(whole, on="community", how="left")
    rows = rows.join(answers.reindex(columns=list(_QUESTIONS)), on="community")
    rows.insert(0, "number", range(1, len(rows) + 1))
    drawn = rows.head(DRAWN_COMMUNITIES)
    if drawn["verdict"].isna().all():
        yield study.gap(
            "The communities' alignment", "period_scores", "There are no usable replies."
        )
    else:
        yield Figure(
            "alignment",
            "Camp alignment over the whole study",
            sentences(
                f"The {len(drawn)} of {len(rows):,} communities with the most replies."
                if len(drawn) < len(rows)
                else "",
                "A community has a value only if its pooled months read as two camps, before any "
                "correction. Intervals are 95%. The paper's scores fall as a community grows, so "
                "they are not compared.",
            ),
            partial(_draw, drawn),
            height=0.8 + 0.24 * len(drawn),
        )
    yield Table(
        "answers",
        "Each community's size and answers",
        "The busiest first. The four answers are corrected within each community, and the "
        "warehouse's findings table gives them in words.",
        rows,
        [
            Column("", digits.count, "number"),
            Column("Community", digits.text, "community"),
            Column("Replies", digits.count, "n_replies"),
            Column("Users", digits.count, "n_users"),
            ALIGNMENT,
            *(Column(heading, digits.label, name) for name, heading in _QUESTIONS.items()),
        ],
        limit=LISTED_COMMUNITIES,
    )


def _draw(rows: pd.DataFrame, canvas: Canvas) -> None:
    axes = canvas.subplots()
    at = rows["number"]
    axes.hlines(at, rows["alignment_low"].astype(float), rows["alignment_high"].astype(float), BLUE)
    axes.plot(rows["alignment"].astype(float), at, "o", color=BLUE, markersize=5)
    # At the far side, where it cannot be taken for a value of 0.
    for row in rows[rows["alignment"].isna()].itertuples():
        verdict = digits.label(row.verdict) if pd.notna(row.verdict) else "No usable replies"
        axes.annotate(verdict, (1.03, row.number), annotation_clip=False, va="center", color=GREY)
    axes.set_yticks(at, [f"{row.number}. {_short(row.community)}" for row in rows.itertuples()])
    axes.grid(axis="y", color=PALE, linewidth=0.5)
    left = min([0.0, *rows["alignment_low"].dropna()])
    axes.set(xlim=(left - 0.02, 1.02), ylim=(len(rows) + 0.6, 0.4), xlabel="Camp alignment")


def _short(name: str) -> str:
    """One line of a name, with the control characters that SVG forbids escaped."""
    name = " ".join(escape_control_characters(name).split())
    return name if len(name) <= NAME_LENGTH else f"{name[: NAME_LENGTH - 1]}…"
