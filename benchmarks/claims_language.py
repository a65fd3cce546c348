"""How often the findings claim a link between language and polarization, rightly and wrongly.

Each run fabricates all six scores and all 52 features of a study, and passes them through the
functions that a real study uses. The series are independent unless a scenario links them, which
gives chance the most opportunities.

    python benchmarks/claims_language.py [RUNS]
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import signal, special

from polar_core.analysis.association import associations
from polar_core.analysis.features import MODEL_FEATURES, SCALAR_FEATURES
from polar_core.analysis.forecast import forecasts
from polar_core.analysis.language_findings import association_finding, forecast_finding
from polar_core.graph.replies import WEIGHTINGS
from polar_core.text.lexicon import REFERENCE, THEMES

LEXICONS = (REFERENCE, *THEMES)
N_FEATURES = len(MODEL_FEATURES) + len(LEXICONS) * len(SCALAR_FEATURES)
N_SCORES = 6

Study = tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]
Scenario = Callable[[np.random.Generator], Study]


def autocorrelated(rng: np.random.Generator, phi: float, n: int, count: int) -> np.ndarray:
    """Stationary AR(1) series of unit variance, in columns."""
    shocks = rng.normal(size=(n, count))
    shocks[1:] *= np.sqrt(1 - phi**2)
    return signal.lfilter([1], [1, -phi], shocks, axis=0)


def wandering_volume(rng: np.random.Generator, n: int) -> np.ndarray:
    return np.ceil(300 * np.exp(0.8 * autocorrelated(rng, 0.7, n, 1)))


def tables(scores: np.ndarray, features: np.ndarray, volume: np.ndarray) -> Study:
    """Lay series out as a study's tables. Column 0 is Eigen-Sign, or toxicity_share."""
    months = pd.date_range("2019-01", periods=len(scores), freq="MS")
    eigen_sign, frustration, alignment = (0.5 + 0.03 * scores.T).reshape(3, -1)
    monthly = {
        "month": np.tile(months, 2),
        "weights": np.repeat(WEIGHTINGS, len(months)),
        "n_replies": np.tile(volume.ravel(), 2),
        "eigen_sign": eigen_sign,
        "frustration": frustration,
        "alignment_pooled": alignment,
        "alignment_past": alignment,
        # No help from the shuffled scores: volume has to be allowed for by itself.
        "eigen_sign_null_mean": np.nan,
        "frustration_null_mean": np.nan,
    }
    by_model, *by_lexicon = np.split(
        features, range(len(MODEL_FEATURES), N_FEATURES, len(SCALAR_FEATURES)), axis=1
    )
    names = [*MODEL_FEATURES, *SCALAR_FEATURES]
    language = pd.DataFrame(np.hstack([by_model, by_lexicon[0]]), columns=names)
    lexicons = pd.DataFrame(np.vstack(by_lexicon), columns=list(SCALAR_FEATURES)).assign(
        month=np.tile(months, len(LEXICONS)), lexicon=np.repeat(LEXICONS, len(months))
    )
    return pd.DataFrame(monthly), language.assign(month=months), lexicons


def independent(
    rng: np.random.Generator, phi: float, noise: float = 0.0, trend: float = 0.0, n: int = 30
) -> Study:
    count = N_SCORES + N_FEATURES
    series = autocorrelated(rng, phi, n, count) + noise * rng.normal(size=(n, count))
    series += trend * np.linspace(-1, 1, n)[:, None]
    return tables(series[:, :N_SCORES], series[:, N_SCORES:], wandering_volume(rng, n))


def with_gaps(rng: np.random.Generator) -> Study:
    scores, language, lexicons = independent(rng, 0.8, n=36)
    missing = rng.choice(language["month"], 6, replace=False)
    return scores[~scores["month"].isin(missing)], language, lexicons


def follow_log_volume(rng: np.random.Generator) -> Study:
    volume = wandering_volume(rng, 30)
    series = 2 * np.log(volume / 300) + autocorrelated(rng, 0.5, 30, N_SCORES + N_FEATURES)
    return tables(-series[:, :N_SCORES], series[:, N_SCORES:], volume)


def bend_with_volume(rng: np.random.Generator) -> Study:
    """Scores fall as a power of volume. Features are maxima and shares, noisy in quiet months."""
    volume = wandering_volume(rng, 30)
    scores = (300 / volume) ** 0.8 * np.exp(0.15 * rng.normal(size=(30, N_SCORES)))
    maxima = rng.random((30, N_FEATURES // 2)) ** (10 / volume)
    rate = special.expit(-3.5 + 0.5 * np.log(volume / 300))
    shares = rng.binomial(volume.astype(int), rate, (30, N_FEATURES // 2)) / volume
    return tables(scores, np.stack([shares, maxima], axis=2).reshape(30, -1), volume)


def step_with_capture_method(rng: np.random.Generator) -> Study:
    """All scores and features step when the capture method changes, over one mixed month."""
    share = np.clip((np.arange(30) - rng.integers(8, 22)) / 2, 0, 1)
    series = 5 * share[:, None] + autocorrelated(rng, 0.3, 30, N_SCORES + N_FEATURES)
    scores, *others = tables(series[:, :N_SCORES], series[:, N_SCORES:], wandering_volume(rng, 30))
    methods = np.array(["delayed", "mixed", "immediate"])[(2 * share).astype(int)]
    return scores.assign(capture_method=np.tile(methods, 2)), *others


def noise_features(rng: np.random.Generator) -> Study:
    scores, features = autocorrelated(rng, 0.6, 30, N_SCORES), rng.normal(size=(30, N_FEATURES))
    return tables(scores, features, wandering_volume(rng, 30))


def planted(rng: np.random.Generator, r: float, lag: int, phi: float, score_phi: float) -> Study:
    """One feature is linked to one score over 60 months, and everything else is noise."""
    scores = autocorrelated(rng, score_phi, 60, N_SCORES)
    features = autocorrelated(rng, phi, 60 + lag, N_FEATURES)
    scores[:, 4] = r * features[:60, 0] + np.sqrt(1 - r**2) * scores[:, 4]
    return tables(scores, features[lag:], wandering_volume(rng, 60))


def claims_association(study: Study) -> bool:
    return association_finding(associations(*study)).answer == "yes"


def claims_prediction(study: Study) -> bool:
    return forecast_finding(forecasts(*study[:2], designs=["rolling"]).results).answer == "yes"


def claim_rate(claims: Callable[[Study], bool], scenario: Scenario, runs: int) -> float:
    return float(np.mean([claims(scenario(np.random.default_rng(run))) for run in range(runs)]))


same_month, lagged = partial(planted, r=0.6, lag=0), partial(planted, r=0.5**0.5, lag=1)
FALSE_CLAIMS = {
    "Association: independent, φ = 0.5": (claims_association, partial(independent, phi=0.5)),
    "Association: independent, φ = 0.9": (claims_association, partial(independent, phi=0.9)),
    "Association: independent, φ = 0.9 with noise and a shared trend": (
        claims_association,
        partial(independent, phi=0.9, noise=0.7, trend=1.5),
    ),
    "Association: independent, φ = 0.8, six months missing": (claims_association, with_gaps),
    "Association: both follow log volume": (claims_association, follow_log_volume),
    "Association: both bend with volume": (claims_association, bend_with_volume),
    "Association: both step with the capture method": (
        claims_association,
        step_with_capture_method,
    ),
    "Prediction: both step with the capture method": (claims_prediction, step_with_capture_method),
    "Prediction: features of pure noise": (claims_prediction, noise_features),
    "Prediction: independent, φ = 0.9": (claims_prediction, partial(independent, phi=0.9)),
    "Prediction: noise around a shared trend": (
        claims_prediction,
        partial(independent, phi=0.0, trend=2.0),
    ),
}
TRUE_CLAIMS = {
    f"{label}, φ = {phi} (feature) and {score_phi} (noise)": (
        claims,
        partial(link, phi=phi, score_phi=score_phi),
    )
    for label, claims, link in [
        ("Association: r = 0.6", claims_association, same_month),
        ("Prediction: half of the variance", claims_prediction, lagged),
    ]
    for phi, score_phi in [(0.0, 0.0), (0.6, 0.6), (0.6, 0.0)]
}


def main(runs: int = 500) -> None:
    print("| Simulated studies | A claim is | Runs | Claimed |\n|---|---|---|---|")
    for truth, scenarios, count in ("false", FALSE_CLAIMS, runs), ("true", TRUE_CLAIMS, runs // 2):
        for name, (claims, scenario) in scenarios.items():
            rate = claim_rate(claims, scenario, count)
            print(f"| {name} | {truth} | {count} | {rate:.1%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
