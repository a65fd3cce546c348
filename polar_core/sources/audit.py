"""What became of each record: the reasons in ``ingest_audit``, and what to do about them."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    """One fate of a record. It has a ``remedy`` if and only if it is the loss of a reply."""

    meaning: str
    remedy: str | None = None


_EARLIER_COPY = "Add a copy of the data that was archived before the deletions, if there is one."
_CHECK_BOTS = "Check the list of bots in polar.toml."

REASONS: Mapping[str, Reason] = {
    "other_community": Reason("Belongs to a community that the study does not keep."),
    "malformed": Reason("A broken line, or a value that cannot be read.", "Mend those lines."),
    "incomplete": Reason(
        "Has no id, no time or no community.",
        "Fill those cells, or name the right columns under [columns] in polar.toml.",
    ),
    "conflicting_id": Reason(
        "Has the id of another author's post in the same community.",
        "Give each file its own community in polar.toml, or make the ids unique.",
    ),
    "duplicate": Reason("Another copy of a post that is counted elsewhere."),
    "impossible_time": Reason(
        "Its time is a placeholder, lies in the future, or is years away from all other records.",
        "Correct those times, or set from and to in polar.toml to include them.",
    ),
    "out_of_range": Reason("Written outside the study's months."),
    "thread_start": Reason("A submission or an opening post, which answers nothing."),
    "bot": Reason("Written by a bot.", _CHECK_BOTS),
    "deleted": Reason("Its text or its author is deleted, removed or empty.", _EARLIER_COPY),
    "missing_submission": Reason(
        "Answers a submission that is not in the input.",
        "Add the submissions file (RS_* or *_submissions) for the same months.",
    ),
    "missing_parent": Reason(
        "Answers a comment that is not in the input.",
        "Add the files of earlier months, and check that columns.parent_id holds the same kind "
        "of id as columns.comment_id.",
    ),
    "bot_parent": Reason("Answers a bot.", _CHECK_BOTS),
    "deleted_parent": Reason("Answers a post whose text or author is gone.", _EARLIER_COPY),
    "self_reply": Reason(
        "Answers its own author.", "Check that columns.author tells the writers apart."
    ),
    "no_stance": Reason(
        'Has no label or probabilities, and stance.source is "labels".',
        'Set stance.source = "model", or name the label column as columns.label.',
    ),
    "paired": Reason("A usable reply: a row of reply_pairs."),
}
"""Every reason. A record gets the first that applies."""


def loss_warning(counts: Mapping[str, int]) -> str | None:
    """Say what to do if most of the study's replies are lost, given the records per reason.

    >>> print(loss_warning({"paired": 40, "missing_submission": 60, "other_community": 900}))
    60 of 100 replies (60%) cannot be used. The main reason is missing_submission (60): Answers a \
submission that is not in the input. Add the submissions file (RS_* or *_submissions) for the same \
months.
    >>> loss_warning({"paired": 50, "deleted": 50}) is None
    True
    """
    lost = {name: count for name, count in counts.items() if REASONS[name].remedy}
    n_lost, n_paired = sum(lost.values()), counts.get("paired", 0)
    if n_lost == n_paired == 0 and counts.get("thread_start"):
        return (
            "No post in the study answers another. Add the comments file, or check that "
            "columns.parent_id names the column that holds the parent's id."
        )
    # Ids that are not unique also join replies to the wrong parents, so few are too many.
    if 100 * (n_conflicts := lost.get("conflicting_id", 0)) > n_paired:
        return (
            f"{n_conflicts:,} records have the id of another author's post, so replies may be "
            f"joined to the wrong parents. {REASONS['conflicting_id'].remedy}"
        )
    if n_lost <= n_paired:
        return None
    main = max(sorted(lost), key=lost.__getitem__)
    return (
        f"{n_lost:,} of {n_lost + n_paired:,} replies ({n_lost / (n_lost + n_paired):.0%}) cannot "
        f"be used. The main reason is {main} ({lost[main]:,}): {REASONS[main].meaning} "
        f"{REASONS[main].remedy}"
    )
