"""What a reader must know before the answers."""

from collections.abc import Iterator
from dataclasses import dataclass

from polar_assets.report import digits
from polar_assets.report.results import Results
from polar_assets.report.sections.inputs import problems
from polar_core.analysis.finding import counted

PROBLEMS_PER_CHECK = 5
DRAWN_ELSEWHERE = {"thin_months"}  # each community's first figure marks them
TITLES = {
    "english": "Not English",
    "replies_kept": "Most replies were lost",
    "capture_change": "The data were not all captured alike",
}


@dataclass(frozen=True)
class Caution:
    title: str
    text: str


def cautions(study: Results) -> list[Caution]:
    sources = _synthetic, _left_out, _failed_checks, _seen_in_training, _more_camps
    return [caution for source in sources for caution in source(study)]


def _synthetic(study: Results) -> Iterator[Caution]:
    if study.is_synthetic:
        text = "The posts are fabricated, so nothing here describes a real community."
        yield Caution("Synthetic data", text)


def _left_out(study: Results) -> Iterator[Caution]:
    if n_tables := study.unpublished["table_name"].nunique():
        yield Caution(
            "The study is incomplete",
            f"The warehouse leaves out all or some months of {counted(n_tables, 'table')}. "
            "They are listed under Data and checks.",
        )


def _failed_checks(study: Results) -> Iterator[Caution]:
    failed = problems(study)
    for name, rows in failed[~failed["check_name"].isin(DRAWN_ELSEWHERE)].groupby("check_name"):
        severity = "blocking check" if rows["blocking"].any() else "check"
        title = TITLES.get(name, f"The {severity} {name} failed")
        for row in rows.head(PROBLEMS_PER_CHECK).itertuples():
            yield Caution(f"{title} in {row.months}" if row.months else title, row.message)
        if (n_more := len(rows) - PROBLEMS_PER_CHECK) > 0:
            yield Caution(title, f"The table check_results holds {n_more:,} more like these.")


def _seen_in_training(study: Results) -> Iterator[Caution]:
    query = "select count(*) filter (seen_in_training), count(*) from stance_edges"
    n_seen, n_scored = study.query(query).iloc[0]
    if n_seen:
        yield Caution(
            "The stance model was trained on this data",
            f"It saw {n_seen:,} of the {n_scored:,} scored replies "
            f"({digits.percent(n_seen / n_scored)}) in training, so their stances are more "
            "accurate than new replies' would be. For a result that carries over to other "
            "data, set stance.model to a model that was trained without them.",
        )


def _more_camps(study: Results) -> Iterator[Caution]:
    for community in study.detailed:
        for n_camps in community.rows("camp_counts", chosen=True)["n_camps"]:
            if n_camps > 2:
                yield Caution(
                    "More than two camps",
                    f"In {community.name}, {n_camps} camps predict held-out ties best. The answers "
                    "and scores below allow for two at most, so they simplify its structure.",
                )
