"""Labelled pairs: their split in time, and the targets that a model learns from them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from polar_core.errors import PolarError

# Where the votes against a label go: a dissenter picks the next class more often than the far one.
_DISSENT = np.array([[0, 2 / 3, 1 / 3], [1 / 2, 0, 1 / 2], [1 / 3, 2 / 3, 0]])


def split_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """Keep the labelled pairs, and name the ``part`` that each falls in.

    The earliest 80% are ``train``, the next 10% ``validation`` and the last ``test``. File
    order settles ties, and stands in for time where no pair has one. Among dated pairs, an
    undated one counts as earliest, since it cannot be shown to follow the training data.

    >>> split_pairs(pd.DataFrame({"label": [0] * 10, "created_at": pd.NaT})).part.tolist()[7:]
    ['train', 'validation', 'test']
    """
    labelled = pairs[pairs["label"].notna()].reset_index(drop=True)
    if labelled.empty:
        raise PolarError("No pair has a label. Fill the label column: disagree, neutral or agree.")
    ordered = labelled.sort_values("created_at", kind="stable", na_position="first")
    n = len(ordered)
    sizes = np.diff([0, n * 8 // 10, n * 9 // 10, n])
    parts = np.repeat(["train", "validation", "test"], sizes)
    return ordered.assign(part=parts).sort_index()


def in_communities(pairs: pd.DataFrame, names: Sequence[str]) -> pd.Series:
    """Mark the pairs of the named communities, in any letter case."""
    found = pairs["community"].astype("string").str.casefold()
    for name in names:
        if not (found == name.casefold()).any():
            known = ", ".join(sorted(pairs["community"].dropna().unique())) or "none"
            raise PolarError(f"No labelled pair is from {name}. Communities found: {known}.")
    return found.isin([name.casefold() for name in names])


def label_targets(pairs: pd.DataFrame, soft: bool) -> np.ndarray:
    """Give each pair a distribution over the stances.

    A soft target gives the label the share of annotators who chose it. Where that is not
    known, it takes the mean share of the other pairs.

    >>> pairs = pd.DataFrame({"label": [0, 2], "agreement_fraction": [0.7, 1.0]})
    >>> label_targets(pairs, soft=True).round(2).tolist()
    [[0.7, 0.2, 0.1], [0.0, 0.0, 1.0]]
    """
    labels, shares = pairs["label"].to_numpy(int), pairs["agreement_fraction"]
    if not soft or shares.isna().all():
        return np.eye(3)[labels]
    if not shares.dropna().between(0, 1, inclusive="right").all():
        raise PolarError("agreement_fraction must be a share: above 0, and at most 1.")
    share = shares.fillna(shares.mean()).to_numpy(float)[:, None]
    return share * np.eye(3)[labels] + (1 - share) * _DISSENT[labels]
