"""The monthly language features, and whether they move with the scores."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import get_args

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from polar_assets.report import digits, drawing
from polar_assets.report.blocks import Block, Column, Figure, Note, Table
from polar_assets.report.drawing import BLUE, INK
from polar_assets.report.labels import LABELS, in_reading_order
from polar_assets.report.results import Community, side_by_side, where
from polar_assets.settings import Feature
from polar_core.analysis.features import PRIMARY_FEATURES
from polar_core.analysis.finding import corrected_p, sentences
from polar_core.text.lexicon import REFERENCE

TARGETS = ("alignment_pooled", "eigen_sign", "frustration")
TABLE_7 = {"scalar_intensity_mean": "Intensity", "scalar_extreme_term_share": "Extreme share"}

_TEST_COLUMNS = [
    Column("Months", digits.count, "n_months"),
    Column("Plain r", digits.fixed, "pearson_r"),
    Column("p", digits.p_value, "p_value"),
    Column("r given volume", digits.fixed, "partial_r"),
    Column("Controlled r", digits.fixed, "controlled_r"),
    Column("Corrected p", digits.corrected_p, "p_adjusted"),
]
_SCORE, _FEATURE = (
    Column("Score", digits.label, "target"),
    Column("Feature", digits.label, "feature"),
)


def why_no_language(community: Community, otherwise: str) -> str:
    if community.study.settings["language.features"]:
        return otherwise
    return "Language features are switched off: language.features is empty."


def blocks(community: Community) -> Iterator[Block]:
    months = community.monthly("language_features")
    features = [name for name in PRIMARY_FEATURES if months[name].notna().any()]
    if not features:
        reason = why_no_language(community, "No post has a text to score.")
        yield community.study.gap("The link to language", "language_features", reason)
        return
    switched_on = community.study.settings["language.features"]
    if off := [name for name in get_args(Feature) if name not in switched_on]:
        yield Note(f"Switched off in language.features, and so not estimated: {', '.join(off)}.")
    yield _timeline(community, months, features)
    tests = in_reading_order(community.rows("associations"), "target", "weights", "feature")
    scores = community.monthly("polarization_scores", weights="continuous")
    targets = [name for name in TARGETS if scores[name].notna().any()]
    if tests["pearson_r"].isna().all() or not targets:
        reason = sentences(*tests.sort_values("n_months")["note"].tail(1).dropna())
        yield community.study.gap(
            "The correlations", "associations", reason or "No month is scored."
        )
    else:
        yield _scatter(scores, targets, months, features, tests)
        yield _main_tests(tests)
        yield from _lexicons(tests)
        yield _all_tests(tests)
    yield _monthly_table(community)


def _timeline(community: Community, months: pd.DataFrame, features: list[str]) -> Figure:
    settings = community.study.settings
    meanings = {
        "toxicity_share": f"A toxic post scores {settings['language.toxicity_threshold']} or more.",
        "scalar_share": "An extreme claim is a term with an intensity above "
        f"{settings['language.scalar_threshold']} in the reference lexicon, where “very” has "
        "0.7 and “absolutely” 0.95.",
        "log_perplexity_mean": "Log-perplexity is higher when wording is harder to predict.",
    }

    def draw(canvas: Canvas) -> None:
        panels = canvas.subplots(len(features), sharex=True, squeeze=False)[:, 0]
        for axes, name in zip(panels, features, strict=True):
            drawing.band(axes, months[f"{name}_low"], months[f"{name}_high"], BLUE, alpha=0.18)
            drawing.line(axes, months[name], BLUE, markersize=2.5)
            drawing.mark_capture_changes(axes, community.capture_changes)
            axes.set_title(LABELS[name])
            if name.endswith("_share"):
                drawing.as_percent(axes.yaxis)
                axes.set_ylim(bottom=0)
        drawing.month_axis(panels[-1], community.study.months)
        if community.capture_changes:
            drawing.legend(canvas, panels[0])

    is_sampled = (months["n_sampled"] < months["n_posts"]).any()
    sampling = "Where only a sample of the posts was scored, the band is its 95% interval."
    caption = sentences(*(meanings[name] for name in features), sampling if is_sampled else "")
    height = 0.4 + 1.1 * len(features)
    return Figure("language", "Language by month", caption, draw, height, paper="Section 4.3")


def _scatter(
    scores: pd.DataFrame,
    targets: list[str],
    language: pd.DataFrame,
    features: list[str],
    tests: pd.DataFrame,
) -> Figure:
    primary = tests[tests["is_primary"]].set_index(["target", "feature"])

    def draw(canvas: Canvas) -> None:
        grid = canvas.subplots(len(features), len(targets), squeeze=False)
        for axes, (feature, target) in zip(grid.flat, product(features, targets), strict=True):
            _draw_months(axes, language[feature], scores[target], scores["n_replies"])
            axes.set_title(_summary(primary.loc[target, feature]), fontsize=7.5)
            axes.set(xlabel=LABELS[feature], ylabel=LABELS[target])
            drawing.few_ticks(axes.xaxis)
            drawing.few_ticks(axes.yaxis)
            if feature.endswith("_share"):
                drawing.as_percent(axes.xaxis)

    return Figure(
        "language_and_scores",
        "Language against polarization",
        "Each dot is a month, and a larger dot a busier one. The dashed line is the plain "
        "fit, as in the paper, and can come from volume or drift alone. The controlled r takes "
        "those out, and only its corrected p-value says whether there is a link.",
        draw,
        height=0.1 + 2.2 * len(features),
        paper="Figure 3",
    )


def _draw_months(axes: Axes, feature: pd.Series, score: pd.Series, n_replies: pd.Series) -> None:
    known = feature.notna() & score.notna()
    x, y = feature[known].to_numpy(float), score[known].to_numpy(float)
    axes.scatter(x, y, 6 + 44 * n_replies[known] / n_replies.max(), BLUE, alpha=0.6, linewidth=0)
    if len(x) >= 3 and x.std() > 1e-12:
        fit = np.polynomial.Polynomial.fit(x, y, 1)
        axes.plot(*fit.linspace(2), color=INK, linestyle="--", linewidth=1)


def _summary(test: pd.Series) -> str:
    if pd.isna(test["pearson_r"]):
        return "No correlation can be computed"
    plain = f"Plain r = {digits.fixed(test['pearson_r'])}"
    if pd.isna(test["p_adjusted"]):
        return f"{plain}, not tested"
    controlled = digits.fixed(test["controlled_r"])
    return f"{plain}\nControlled {controlled}, {corrected_p(test['p_adjusted'])}"


def _main_tests(tests: pd.DataFrame) -> Table:
    is_highest = (tests["feature"] == "toxicity_max") & (tests["weights"] == "continuous")
    return Table(
        "associations",
        "Same-month correlations",
        sentences(
            "Continuous ties and the reference lexicon. Plain r is the paper's figure, and p "
            "allows for each month resembling the last. Controlled r also takes out volume, drift, "
            "any change in data capture and what shuffled signs give. Its p-value is corrected "
            "for all the tests, and is bold where it supports a link.",
            "The highest toxicity of a month grows with its number of posts, so its plain r "
            "partly measures volume."
            if is_highest.any()
            else "",
        ),
        tests[tests["is_primary"] | is_highest],
        [_SCORE, _FEATURE, *_TEST_COLUMNS],
        notes="note",
        paper="Section 6.1",
    )


def _lexicons(tests: pd.DataFrame) -> Iterator[Table]:
    rows = where(tests, target="eigen_sign", weights="continuous")
    rows = rows[rows["feature"].isin(TABLE_7)]
    if rows.empty:
        return
    figures = ["pearson_r", "controlled_r", "p_adjusted"]
    wide = side_by_side(rows, ["community", "lexicon"], "feature", figures)
    yield Table(
        "lexicons",
        "Scalar claims against Eigen-Sign, under each lexicon",
        "The mean intensity of the matched terms, and the share of them that are extreme. A link "
        "that holds under one word list only is fragile. The five themed lexicons are "
        "model-written.",
        wide.sort_values("lexicon", key=lambda name: name != REFERENCE, kind="stable"),
        [
            Column("Lexicon", digits.text, "lexicon"),
            *(
                Column(heading, write, f"{feature}_{figure}")
                for feature, name in TABLE_7.items()
                for heading, write, figure in [
                    (f"{name}: plain r", digits.fixed, "pearson_r"),
                    ("Controlled r", digits.fixed, "controlled_r"),
                    ("Corrected p", digits.corrected_p, "p_adjusted"),
                ]
            ),
        ],
        paper="Table 7",
    )


def _all_tests(tests: pd.DataFrame) -> Table:
    return Table(
        "all_associations",
        "Every correlation that was tested",
        "Both kinds of tie, every feature and every lexicon, the smallest corrected p-value first.",
        tests.sort_values(["p_adjusted", "controlled_p_value"], kind="stable"),
        [
            _SCORE,
            Column("Ties", digits.label, "weights"),
            _FEATURE,
            Column("Lexicon", digits.text, "lexicon"),
            *_TEST_COLUMNS,
        ],
        notes="note",
        folded=True,
    )


def _monthly_table(community: Community) -> Table:
    def column(name: str, write: Callable[[float], str]) -> Column:
        return Column(LABELS[name], write, name)

    return Table(
        "monthly_language",
        "Language by month",
        "Very short posts dominate mean perplexity, so the tests use its logarithm. The models "
        "read only the first 512 tokens of a post.",
        community.rows("language_features"),
        [
            Column("Month", digits.month, "month"),
            Column("Posts", digits.count, "n_posts"),
            Column("Scored", digits.count, "n_sampled"),
            Column("Cut short", digits.percent, "truncated_share"),
            column("toxicity_share", digits.percent),
            column("toxicity_max", partial(digits.fixed, places=3)),
            column("scalar_share", digits.percent),
            column("scalar_per_1000_words", digits.precise),
            column("perplexity_mean", digits.precise),
            column("log_perplexity_mean", digits.fixed),
        ],
        folded=True,
    )
