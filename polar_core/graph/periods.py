"""Camp alignment over quarters, years and the whole study."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from polar_core.graph.alignment import camp_alignment
from polar_core.graph.monthly import CAMP_SIZE_TYPES
from polar_core.graph.replies import ReplyLog


def period_scores(replies: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """One row for each quarter and year from the first reply to the last, and one for ``all``.

    A period's graph pools its replies, so each pair of users is one continuous edge.
    """
    log = ReplyLog.read(replies)
    rows = []
    for period, span, months in _periods(np.unique(log.month)):
        chosen = np.isin(log.month, months)
        graph = log.graph("continuous", chosen)
        found = camp_alignment(graph, seed, exchanges=log.exchanges("continuous", chosen))
        rows.append(
            {
                "period": period,
                "span": span,
                "first_month": pd.Timestamp(months[0]) if len(months) else pd.NaT,
                "last_month": pd.Timestamp(months[-1]) if len(months) else pd.NaT,
                "n_replies": int(chosen.sum()),
                "n_users": graph.n_users,
                "n_edges": graph.n_edges,
                **found.as_row(),
            }
        )
    return pd.DataFrame(rows).astype(CAMP_SIZE_TYPES)


def _periods(active: np.ndarray) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each period's name, its span, and those of its months that the study covers."""
    months = np.arange(active[0], active[-1] + np.timedelta64(1, "M")) if len(active) else active
    calendar = pd.DatetimeIndex(months)
    for span, pattern in ("quarter", "%Y-Q%q"), ("year", "%Y"):
        names = calendar.to_period("Q").strftime(pattern)
        for name in names.unique():
            yield name, span, months[names == name]
    yield "all", "all", months
