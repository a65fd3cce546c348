"""Small warehouses, computed by the core functions and laid out by the table declarations."""

import json
from functools import reduce

import duckdb
import numpy as np
import pandas as pd

from polar_assets.settings import Settings, fields
from polar_assets.tables import warehouse_tables
from polar_core.analysis import ablation, language, mechanisms
from polar_core.analysis.association import associations
from polar_core.analysis.camp_words import camp_words
from polar_core.analysis.findings import findings
from polar_core.analysis.forecast import forecasts
from polar_core.graph.agreement import measure_agreement
from polar_core.graph.monthly import month_camps, score_month
from polar_core.graph.multi_camp import study_camps
from polar_core.graph.periods import period_scores
from polar_core.graph.pooled import pooled_alignment
from polar_core.graph.sides import user_sides
from polar_core.text.lexicon import load_lexicons
from polar_core.text.weight import stance_weight

SLOGANS = {1: "bridges", -1: "boats"}
TERMS = ["absolutely", "quite", "very", "terrible", "small", "perfect"]
ODD_NAMES = [
    "<script>alert(1)</script>",
    "=1+1",
    "$x^$",
    "政治の話",
    '../it\'s "a"\x07' + "𠮷" * 99,
]


def empty(first="2020-01", last="2020-01", synthetic=False, **settings):
    """A warehouse with every table, and no rows but those that describe the study."""
    db = duckdb.connect(config={"threads": 1})
    for table in warehouse_tables().values():
        columns = ", ".join(f'"{column.name}" {column.type}' for column in table.columns)
        db.execute(f"create table {table.name} ({columns})")
    values = Settings(files=["posts.csv"], **settings).model_dump(by_alias=True)
    facts = {"name": "trial", "first_month": first, "last_month": last}
    rows = [
        *(("study", *fact) for fact in facts.items()),
        ("study", "synthetic", json.dumps(synthetic)),
        ("version", "polar-discourse", "9.8.7"),
        *(("model", task, f"lab/{task}@r-{task}") for task in ("stance", "toxicity", "perplexity")),
        *(
            ("setting", name, json.dumps(reduce(dict.__getitem__, name.split("."), values)))
            for name, _ in fields()
        ),
    ]
    db.executemany("insert into study_info values (?, ?, ?)", rows)
    return db


def insert(db, table, rows, **constants):
    rows = pd.DataFrame(rows).assign(**constants)
    if len(rows):
        declared = warehouse_tables()[table].column_names
        db.register("rows", rows[[name for name in rows if name in declared]])
        db.execute(f"insert into {table} by name from rows")
        db.unregister("rows")


def replies(month, n_replies=240, n_users=50, alignment=0.8):
    """Replies among two planted camps: the users with even numbers, and those with odd ones."""
    rng = np.random.default_rng([month.year, month.month])
    author = rng.integers(n_users, size=n_replies)
    parent = (author + rng.integers(1, n_users, size=n_replies)) % n_users
    agrees = ((author - parent) % 2 == 0) ^ (rng.random(n_replies) < (1 - alignment) / 2)
    sure = rng.uniform(0.6, 0.9, n_replies)
    stance = np.where(agrees, 0.95 - sure, sure), 0.05, np.where(agrees, sure, 0.95 - sure)
    words = zip(rng.choice(TERMS, n_replies), 1 - 2 * (author % 2), strict=True)
    return pd.DataFrame(
        {
            "month": month,
            "reply_order": range(n_replies),
            "comment_id": [f"secretpost{month:%Y%m}{n}" for n in range(n_replies)],
            "author": [f"secretname{n}" for n in author],
            "parent_author": [f"secretname{n}" for n in parent],
            "body": [f"The secret is {term} {SLOGANS[side]}" for term, side in words],
            "parent_body": None,
            **dict(zip(["p_disagree", "p_neutral", "p_agree"], stance, strict=True)),
            "weight": stance_weight(*stance),
        }
    )


def _month(edges, with_language):
    tables = {
        "polarization_scores": score_month(edges, n_shuffles=19, proof_seconds=0),
        "user_camps": month_camps(edges),
    }
    rng, texts = np.random.default_rng(len(edges)), edges["body"].tolist()
    models = {"toxicity": rng.beta(0.3, 1, len(texts)), "perplexity": rng.gamma(9, 9, len(texts))}
    scores = language.comment_scores(
        edges["comment_id"],
        np.ones(len(texts), bool),
        texts,
        **(models if with_language else {}),
        scalar=with_language,
    )
    lexicons = language.lexicon_features(texts, len(texts), load_lexicons()[: 2 * with_language])
    ablated = scores if edges["month"].iloc[0].month % 6 == 1 else scores[:0]  # it is slow
    return tables | {
        "lexicon_features": lexicons,
        "language_features": language.language_features(scores, lexicons),
        "mechanism_counts": mechanisms.mechanism_counts(edges, scores),
        "ablation_effects": ablation.ablation_effects(edges, ablated),
    }


def analyse(months, with_language=True):
    """Every table of one community, from each month's replies."""
    edges = pd.concat(months, ignore_index=True)
    monthly = {each["month"].iloc[0]: _month(each, with_language) for each in months}
    t = {
        name: pd.concat([tables[name].assign(month=month) for month, tables in monthly.items()])
        for name in monthly[edges["month"].iloc[0]]
    }
    scores = t["polarization_scores"].merge(pooled_alignment(edges), on=["month", "weights"])
    forecast, periods = forecasts(scores, t["language_features"]), period_scores(edges)
    tests = associations(scores, t["language_features"], t["lexicon_features"])
    counts, memberships = study_camps(edges)
    return t | {
        "comments": edges.assign(has_language=True),
        "reply_pairs": edges,
        "stance_edges": edges.assign(seen_in_training=False),
        "polarization_scores": scores,
        "period_scores": periods,
        "camp_counts": counts,
        "camp_memberships": memberships,
        "camp_words": camp_words([edges], user_sides(edges), periods, lambda words: set()),
        "measure_agreement": measure_agreement(scores),
        "associations": tests,
        "forecast_results": forecast.results,
        "forecast_predictions": forecast.predictions,
        "feature_importances": forecast.importances,
        "edge_mechanisms": mechanisms.edge_mechanisms(t["mechanism_counts"]),
        "threshold_sweep": mechanisms.threshold_sweep(t["mechanism_counts"]),
        "ablation_results": ablation.ablation_results(t["ablation_effects"]),
        "findings": findings(scores, periods, tests, forecast.results),
    }


def add_community(db, name, tables):
    for table, rows in tables.items():
        insert(db, table, rows, community=name)


def complete(tables):
    """One community's tables, with made-up rows for those that need a model or input files."""
    db = empty("2019-01", "2020-12", seed=41)
    add_community(db, "town", tables)
    audit = {"reason": ["paired", "bot", "bot"], "source": list("aab"), "n_records": [900, 60, 40]}
    insert(db, "ingest_audit", audit)
    attention = {"word_group": ["toxic", "scalar", "control"], "n_pairs": 40, "n_tokens": 60}
    for end, factor in {"": 1, "_low": 0.8, "_high": 1.2}.items():
        relative = factor * np.array([2.0, 1.5, 0.5])
        attention |= {f"relative_attention{end}": relative, f"attention{end}": relative / 100}
    insert(db, "stance_attention", attention, community="town")
    benchmarks = [
        {"generator": "barabasi_albert" if m else "sbm", "m_attach": m, "true_alignment": level}
        | dict.fromkeys(["ari_between", "ari_eigen_sign", "ari_frustration"], level * draw)
        for m in (None, 2, 4, 6)
        for level in (0.0, 0.5, 1.0)
        for draw in (0.6, 1.0)
    ]
    insert(db, "synthetic_benchmarks", benchmarks)
    return db


def with_odd_names(tables):
    """A community for each odd name. All have the small tables, and the first has every table."""
    db = empty("2020-01", "2020-02", language={"features": []})
    add_community(db, ODD_NAMES[0], tables)
    for name in ODD_NAMES[1:]:
        add_community(db, name, {t: tables[t] for t in ("comments", "period_scores", "findings")})
    return db
