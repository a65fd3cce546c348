import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from polar_core.analysis.language import comment_scores, language_features, lexicon_features
from polar_core.analysis.sampling import estimate_ratio, estimate_share, sample_posts
from polar_core.errors import PolarError
from polar_core.text.lexicon import load_lexicons, reference_lexicon

MONTHLY = ("community", "month")
TEXTS = [
    "Absolutely perfect",  # 0.95 and 1.0
    "an incredibly good plan",  # 0.9, which is not extreme, and 0.6
    "pretty dull",  # 0.5
    "nothing here",
]


def month(texts=TEXTS, sampled=None, scalar=True, thresholds=(0.9, 0.9), **arrays):
    sampled = np.ones(len(texts), bool) if sampled is None else np.array(sampled)
    ids = [f"c{i}" for i in range(len(sampled))]
    scores = comment_scores(ids, sampled, texts, scalar=scalar, **arrays)
    lexicons = load_lexicons() if scalar else ()
    by_lexicon = lexicon_features(texts, len(ids), lexicons, thresholds[1])
    return scores, by_lexicon, language_features(scores, by_lexicon, thresholds[0])


def test_a_month_of_four_posts_gives_the_features_worked_out_by_hand():
    scores, _, features = month(
        toxicity=np.array([0.9, 0.899, np.nan, 0.1]),
        perplexity=np.array([10, 1000, np.inf, np.nan]),
        truncated=np.array([True, False, False, False]),
    )
    assert scores.scalar_intensity.tolist() == [1.0, 0.9, 0.5, 0.0]
    assert features.iloc[0].dropna().to_dict() == pytest.approx(
        {
            "n_posts": 4,
            "n_sampled": 4,
            "truncated_share": 1 / 4,
            "toxicity_share": 1 / 3,
            "toxicity_max": 0.9,
            "perplexity_mean": 505,
            "log_perplexity_mean": math.log(100),
            "scalar_share": 1 / 4,
            "scalar_intensity_mean": 3.95 / 5,
            "scalar_extreme_term_share": 2 / 5,
            "scalar_strong_term_share": 1 / 5,
            "scalar_moderate_term_share": 1 / 5,
            "scalar_mild_term_share": 1 / 5,
            "scalar_per_1000_words": 500,
            "scalar_extreme_per_1000_words": 200,
        }
    )


def test_lower_thresholds_make_more_posts_extreme_and_the_bands_still_sum_to_one():
    *_, features = month(thresholds=(0.5, 0.55), toxicity=np.array([0.9, 0.5, 0.4, 0.1]))
    assert (features.toxicity_share.item(), features.scalar_share.item()) == (0.5, 0.5)
    assert features.filter(regex="term_share$").iloc[0].tolist() == [0.8, 0, 0, 0.2]


def test_each_lexicon_has_its_own_row():
    _, by_lexicon, _ = month(["a ruinous slump", "sheer tyranny", "tyranny", "hello"])
    shares = by_lexicon.set_index("lexicon").scalar_share
    assert shares[["reference", "economics", "governance"]].tolist() == [0, 0.25, 0.5]
    assert math.isnan(by_lexicon.scalar_intensity_mean[0])


def test_features_that_are_switched_off_are_null():
    scores, by_lexicon, features = month(scalar=False)
    assert by_lexicon.empty
    assert scores[["toxicity", "scalar_intensity", "perplexity", "truncated"]].isna().all(axis=None)
    assert features.iloc[0].dropna().to_dict() == {"n_posts": 4, "n_sampled": 4}


@pytest.mark.parametrize("texts", [TEXTS, []])
@pytest.mark.parametrize("scalar", [True, False])
def test_the_tables_have_their_declared_columns(declared, texts, scalar):
    names = ["comment_scores", "lexicon_features", "language_features"]
    for name, table in zip(names, month(texts, scalar=scalar), strict=True):
        assert list(table) == declared(name, MONTHLY)


def test_posts_outside_the_sample_are_unknown_but_still_counted():
    sampled = [False, True, True, False, True, True]
    scores, _, features = month(sampled=sampled, toxicity=np.array([1.0, 0, 0, 0]))
    assert scores.loc[[0, 3], "toxicity":].isna().all(axis=None)
    assert scores.loc[1, ["toxicity", "scalar_intensity", "n_words"]].tolist() == [1, 1, 2]
    row = features.iloc[0]
    assert (row.n_posts, row.n_sampled, row.toxicity_share) == (6, 4, 0.25)
    assert row.toxicity_share_low < 0.25 < row.toxicity_share_high


@given(st.permutations(range(30)), st.integers(1, 29), st.integers(0, 5))
def test_a_sample_ignores_row_order_and_lies_within_every_larger_one(order, size, seed):
    ids = pd.Series([f"c{i}" for i in range(30)])
    shuffled = ids[order]
    sample = set(ids[sample_posts(ids, size, seed)])
    assert len(sample) == size
    assert sample == set(shuffled[sample_posts(shuffled, size, seed)])
    assert sample < set(ids[sample_posts(ids, size + 1, seed)])


def test_a_sample_of_no_posts_is_an_error():
    with pytest.raises(PolarError, match="at least one post"):
        sample_posts(["a"], 0)


def test_intervals_from_a_tiny_fraction_are_the_textbook_ones():
    values = np.random.default_rng(0).gamma(5, size=400)
    ones, hits = np.ones(400), values > 8
    mean = stats.ttest_1samp(values, 0).confidence_interval()
    share = stats.binomtest(int(hits.sum()), 400).proportion_ci(method="wilson")
    assert estimate_ratio(values, ones, 1e-9)[1:] == pytest.approx(tuple(mean))
    assert estimate_share(hits, ones, 1e-9)[1:] == pytest.approx(tuple(share), abs=1e-4)


def test_sampling_intervals_cover_the_whole_month_95_times_in_100():
    rng = np.random.default_rng(0)
    words = [*reference_lexicon().terms, *["plain"] * 50]
    texts = np.array(
        [" ".join(rng.choice(words, 2).repeat(rng.integers(1, 6))) for _ in range(900)]
    )
    lexicons = [reference_lexicon()]
    truth = lexicon_features(list(texts), 900, lexicons).iloc[0].dropna()[2:]
    samples = pd.concat(
        lexicon_features(list(texts[sample_posts(range(900), 400, seed)]), 900, lexicons)
        for seed in range(200)
    )
    for name, value in truth.items():
        covered = (samples[f"{name}_low"] <= value) & (value <= samples[f"{name}_high"])
        assert 0.9 <= covered.mean() <= 0.99, name
