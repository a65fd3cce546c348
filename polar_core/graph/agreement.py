"""Do the paper's two scores agree on real months? (Appendix D)"""

import numpy as np
import pandas as pd

from polar_core.graph.replies import WEIGHTINGS

MIN_MONTHS = 4
CONSTANT = 1e-12


def measure_agreement(scores: pd.DataFrame) -> pd.DataFrame:
    """Correlate Eigen-Sign with frustration over one community's months, for each weighting.

    Both scores fall as a month gets busier, which alone makes them agree. So the row also holds
    each one's correlation with log volume, and ``excess_pearson_r``: the correlation of what is
    left once each score's mean under shuffled signs is subtracted.
    """
    rows = []
    for weights in WEIGHTINGS:
        months = scores[scores["weights"] == weights].dropna(subset=["eigen_sign", "frustration"])
        spectral, partition = months["eigen_sign"], months["frustration"]
        volume = np.log(months["n_replies"].astype(float))
        pearson = _correlation(spectral, partition)
        rows.append(
            {
                "weights": weights,
                "n_months": len(months),
                "pearson_r": pearson,
                "spearman_r": _correlation(spectral.rank(), partition.rank()),
                "excess_pearson_r": _correlation(
                    spectral - months["eigen_sign_null_mean"],
                    partition - months["frustration_null_mean"],
                ),
                "eigen_sign_volume_r": _correlation(spectral, volume),
                "frustration_volume_r": _correlation(partition, volume),
                "note": f"Needs {MIN_MONTHS} scored months in which both scores vary."
                if np.isnan(pearson)
                else None,
            }
        )
    return pd.DataFrame(rows).astype({"note": "str"})


def _correlation(first: pd.Series, second: pd.Series) -> float:
    if len(first) < MIN_MONTHS or min(first.std(), second.std()) < CONSTANT:
        return np.nan
    return float(first.corr(second))
