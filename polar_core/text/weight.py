"""The three stances, and the signed weight that their probabilities give a reply."""

from typing import Any

LABELS = ("disagree", "neutral", "agree")
PROBABILITIES = tuple(f"p_{label}" for label in LABELS)


def stance_weight(p_disagree: Any, p_neutral: Any, p_agree: Any) -> Any:
    """Weigh a reply from -1 (sure disagreement) to 1 (sure agreement).

    ``w = (p_agree - p_disagree) · (1 - p_neutral)`` (Guo et al., Appendix I). Takes
    numbers, arrays or series.

    >>> stance_weight(0.125, 0.25, 0.625)
    0.375
    """
    return (p_agree - p_disagree) * (1 - p_neutral)
