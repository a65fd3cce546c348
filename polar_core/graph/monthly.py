"""One community's month, as table rows."""

import numpy as np
import pandas as pd

from polar_core.graph.alignment import camp_alignment
from polar_core.graph.eigen_sign import eigen_sign, eigen_sign_score
from polar_core.graph.frustration import Method, frustration
from polar_core.graph.null_bands import SHUFFLES, eigen_sign_band, frustration_band
from polar_core.graph.replies import WEIGHTINGS, ReplyLog
from polar_core.graph.signed_graph import SignedGraph

PROVED_PER_SECOND = 300  # frustrated edges, at best: a proof that would need more is not begun
CAMP_SIZE_TYPES = {"larger_camp_users": "Int64", "smaller_camp_users": "Int64"}


def score_month(
    replies: pd.DataFrame,
    seed: int = 0,
    method: Method = "optimal",
    n_shuffles: int = SHUFFLES,
    proof_seconds: float = 10.0,
) -> pd.DataFrame:
    """The month's two rows of ``polarization_scores``, one for each weighting.

    A month without edges keeps its rows, with missing scores. Only ``lower_bound`` and
    ``proved`` can depend on ``proof_seconds``, the time allowed for each row's proof.
    """
    log = ReplyLog.read(replies)
    rows = []
    by_signs: dict[bytes, dict[str, object]] = {}  # given labels sign both weightings alike
    for weights in WEIGHTINGS:
        graph = log.graph(weights)
        signs = np.concatenate([graph.u, graph.v, graph.sign]).tobytes()
        if signs not in by_signs:
            by_signs[signs] = _frustration_columns(graph, seed, method, n_shuffles, proof_seconds)
        rows.append(
            {
                "weights": weights,
                "n_replies": len(replies),
                "n_users": graph.n_users,
                "n_edges": graph.n_edges,
                "n_cycles": graph.n_cycles,
                "negative_share": np.mean(graph.weight < 0) if graph.n_edges else np.nan,
                "eigen_sign": eigen_sign_score(graph),
                **eigen_sign_band(graph, seed, n_shuffles).as_row("eigen_sign"),
                **by_signs[signs],
                **camp_alignment(graph, seed, exchanges=log.exchanges(weights)).as_row(),
            }
        )
    types = {"frustrated_edges": "Int64", "lower_bound": "Int64", "proved": "boolean"}
    return pd.DataFrame(rows).astype(types | CAMP_SIZE_TYPES)


def _frustration_columns(
    graph: SignedGraph, seed: int, method: Method, n_shuffles: int, proof_seconds: float
) -> dict[str, object]:
    found = frustration(graph, seed, method=method)
    bound = found.lower_bound
    if 0 < found.frustrated_edges - bound <= PROVED_PER_SECOND * proof_seconds:
        # A split that the solver met before its time ran out would tie the score to the clock.
        bound = frustration(graph, seed, prove=True, time_limit=proof_seconds).lower_bound
    return {
        "frustration": found.score,
        **frustration_band(graph, found.score, seed, method, n_shuffles).as_row("frustration"),
        "frustrated_edges": found.frustrated_edges if graph.n_edges else None,
        "lower_bound": bound if graph.n_edges else None,
        "proved": bound == found.frustrated_edges if graph.n_edges else None,
    }


def month_camps(replies: pd.DataFrame, seed: int = 0, method: Method = "optimal") -> pd.DataFrame:
    """The month's rows of ``user_camps``: every partition, for each user who took part.

    A partition gives 0 to the users whom it cannot compare with its largest component.
    """
    log = ReplyLog.read(replies)
    graph = log.graph("continuous")
    partitions = {
        "camp": eigen_sign(graph).camps,
        "camp_discrete": eigen_sign(log.graph("discrete")).camps,
        "camp_frustration": frustration(graph, seed, method=method).camps[
            graph.in_largest_component
        ],
        "camp_alignment": camp_alignment(graph, seed).camps,
    }
    columns = {name: camps.reindex(log.users, fill_value=0) for name, camps in partitions.items()}
    return pd.DataFrame(columns).reset_index()
