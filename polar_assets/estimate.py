"""How long the models will take, told before a long job starts."""

import random

from polar_assets.assets.language import comment_scores, covered_posts, parent_texts
from polar_assets.assets.stance import stance_edges
from polar_assets.ledger import Ledger
from polar_assets.progress import Progress, name_duration
from polar_assets.step import Asset
from polar_core.text.scoring import estimate_seconds, release_models

LONG_JOB = 2_000  # texts
SAMPLE_MONTHS, SAMPLE_TEXTS = 4, 16


def announce_scoring_time(
    ledger: Ledger, assets: list[Asset], months: list[str], progress: Progress
) -> None:
    """Time each model on a sample of the texts that are due. Cached ones count as free."""
    if ledger.study.settings.compute.scheduler:
        return
    estimates = {}
    for task, model in ledger.parameters.models.items():
        asset = stance_edges if task == "stance" else comment_scores
        due = ledger.pending(asset, months) if asset in assets else []
        sizes = [ledger.n_rows(asset.inputs[0], month) for month in due]
        if sum(sizes) < LONG_JOB:
            continue
        texts: list[str] = []
        parents, scored = [], []
        for month in random.Random(0).choices(due, sizes, k=SAMPLE_MONTHS):
            rows = ledger.load(asset, month)[asset.inputs[0]]
            if asset is comment_scores:
                rows = covered_posts(rows, ledger.parameters.sample).query("sampled")
            scored.append(len(rows) / sizes[due.index(month)])
            rows = rows.sample(min(len(rows), SAMPLE_TEXTS), random_state=len(texts))
            texts += rows["body"].tolist()
            parents += parent_texts(rows)
        n_texts = round(sum(sizes) * sum(scored) / len(scored))
        estimates[task] = estimate_seconds(
            task,
            texts,
            n_texts,
            parents=parents,
            model=model.location,
            cache=ledger.study.score_cache,
        )
        if task == "stance":  # it is needed last
            release_models()
    if sum(estimates.values()) > 30:
        each = ", ".join(f"{task} {name_duration(seconds)}" for task, seconds in estimates.items())
        progress.tell(
            f"Scoring the text will take about {name_duration(sum(estimates.values()))} ({each}). "
            "You can stop at any time, and the next run goes on from there."
        )
