"""Forecasts of each score one month ahead, with and without language."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure as Canvas

from polar_assets.report import digits, drawing
from polar_assets.report.blocks import Block, Column, Figure, Table
from polar_assets.report.drawing import BLUE, INK, ORANGE
from polar_assets.report.labels import LABELS, in_reading_order
from polar_assets.report.results import Community, side_by_side, where
from polar_core.analysis.finding import sentences

_TARGET = [Column("Score", digits.label, "target"), Column("Ties", digits.label, "weights")]
_ERRORS = [
    Column("Months tested", digits.count, "n_test"),
    Column("Without language", digits.scientific, "mse_base"),
    Column("With language", digits.scientific, "mse_augmented"),
]
_GAIN = Column("Gain", digits.percent, "gain")
_MODELS = {"base": ORANGE, "augmented": BLUE}


def blocks(community: Community) -> Iterator[Block]:
    results = in_reading_order(community.rows("forecast_results"), "target", "weights")
    predictions = in_reading_order(
        community.rows("forecast_predictions", design="rolling"), "target", "weights"
    )
    predictions = predictions[predictions["model"].isin(_MODELS)].dropna(subset="predicted")
    if len(drawn := where(predictions, weights="continuous")):
        yield Figure(
            "forecasts",
            "Forecasts one month ahead",
            "Continuous ties. Each forecast uses earlier months only, and the dotted line marks "
            "the end of the study. The band is the 95% prediction interval of the model of its "
            "colour, drawn once enough earlier errors are known.",
            partial(_draw, community, drawn),
            height=0.7 + 1.3 * drawn["target"].nunique(),
        )
    for design, table in (("rolling", _rolling), ("paper", _paper)):
        rows = where(results, design=design)
        if rows["mse_base"].notna().any():
            yield table(rows)
        else:
            title = "Rolling forecasts" if design == "rolling" else "The paper's 80/20 comparison"
            reason = sentences(*where(rows, target="eigen_sign")["note"].dropna().head(1))
            yield community.study.gap(title, "forecast_results", reason or "No month is scored.")
    if len(coming := where(predictions, is_next_month=True)):
        yield _next_month(coming)
    if len(importances := community.rows("feature_importances")):
        yield _importances(importances)


def _draw(community: Community, predictions: pd.DataFrame, canvas: Canvas) -> None:
    months = community.study.months
    months = months.union([months[-1] + pd.offsets.MonthBegin()])
    scores = community.monthly("polarization_scores", weights="continuous")
    targets = predictions["target"].unique()
    panels = canvas.subplots(len(targets), sharex=True, squeeze=False)[:, 0]
    for axes, target in zip(panels, targets, strict=True):
        drawing.line(axes, scores[target], INK, label="Observed", linewidth=0.8, markersize=2.5)
        models = [name for name in _MODELS if len(where(predictions, target=target, model=name))]
        for model in models:
            rows = where(predictions, target=target, model=model).set_index("month").reindex(months)
            look = {"markersize": 2, "linestyle": "--" if model == "base" else "-"}
            drawing.line(axes, rows["predicted"], _MODELS[model], label=LABELS[model], **look)
        drawing.band(
            axes, rows["predicted_low"], rows["predicted_high"], _MODELS[model], alpha=0.15
        )
        axes.axvline(drawing.position(months[-1]) - 0.5, color=INK, linestyle=":", linewidth=0.8)
        from_past = ", with camps from earlier months" if target == "alignment_past" else ""
        axes.set_title(LABELS[target] + from_past)
    drawing.month_axis(panels[-1], months)
    drawing.legend(canvas, *panels)


def _rolling(rows: pd.DataFrame) -> Table:
    return Table(
        "rolling_forecasts",
        "Does language improve the forecasts?",
        "Mean squared errors of a ridge regression that is refitted every month, beside two "
        "forecasts that need no model. The gain is the share of the error that language removes. "
        "The p-value compares it with the gains of the same language series shifted in time, and "
        "is corrected for the number of scores.",
        rows,
        [
            *_TARGET,
            *_ERRORS,
            Column("Last value", digits.scientific, "mse_last_value"),
            Column("Mean so far", digits.scientific, "mse_mean"),
            _GAIN,
            Column("Corrected p", digits.corrected_p, "p_adjusted"),
        ],
        notes="note",
    )


def _paper(rows: pd.DataFrame) -> Table:
    return Table(
        "paper_forecasts",
        "The paper's 80/20 comparison",
        "Mean squared errors of random forests, trained on the first 80% of the months and tested "
        "on the rest. On so few months, features of pure noise often gain too, so a gain here is "
        "no evidence.",
        rows,
        [*_TARGET, *_ERRORS, Column("Difference", digits.scientific, "delta_mse"), _GAIN],
        notes="note",
        paper="Table 1",
    )


def _next_month(rows: pd.DataFrame) -> Table:
    forecast = ["predicted", "predicted_low", "predicted_high"]
    wide = side_by_side(rows, ["community", "month", "target", "weights"], "model", forecast)
    return Table(
        "next_month",
        f"Forecasts for {rows['month'].iloc[0]:%Y-%m}",
        "The 95% prediction intervals, in brackets, come from each model's earlier errors.",
        in_reading_order(wide, "target", "weights"),
        [
            *_TARGET,
            *(
                Column(
                    LABELS[model],
                    digits.with_interval(digits.precise),
                    *(f"{model}_{name}" for name in forecast),
                )
                for model in _MODELS
                if model in set(rows["model"])
            ),
        ],
    )


def _importances(rows: pd.DataFrame) -> Table:
    rows = in_reading_order(rows, "feature")
    language = rows.loc[rows["feature"] != rows["target"], "feature"].unique()
    named = rows.assign(feature=rows["feature"].mask(rows["feature"] == rows["target"], "score"))
    wide = side_by_side(named, ["community", "target", "weights"], "feature", ["importance"])
    return Table(
        "importances",
        "What the random forests rely on",
        "Each predictor is last month's value, and each row sums to 1. A predictor of pure noise "
        "gets a share too, so a large one shows no predictive value.",
        in_reading_order(wide, "target", "weights"),
        [
            *_TARGET,
            Column("The score itself", digits.fixed, "score_importance"),
            *(Column(LABELS[name], digits.fixed, f"{name}_importance") for name in language),
        ],
        paper="Table 8",
    )
