"""Where the stance model looks: the paper's Appendix G."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from polar_core.text.identity import identify
from polar_core.text.lexicon import reference_lexicon
from polar_core.text.score_cache import digest
from polar_core.text.scoring import Input, Texts, model_inputs

GROUPS = ("toxic", "scalar", "control")

_EXTREME = 0.9
_PAIRS_PER_GROUP = 48
_FEWEST_PAIRS = 8
_MOST_SEARCHED = 5_000
_DRAWS = 1_000
_MEASURES = ("attention", "relative_attention")
_FIGURES = [f"{measure}{end}" for measure in _MEASURES for end in ("", "_low", "_high")]


def stance_attention(
    parents: Texts, replies: Texts, *, model: str | Path | None = None, seed: int = 0
) -> pd.DataFrame:
    """Measure the attention that a token of a toxic, an extreme scalar or a control word gets.

    That is the last layer's attention from the position that the classifier reads, averaged
    over heads. Toxic words are rare, so each group draws its own seeded sample from the
    pairs that hold one of its words. Intervals come from resampling pairs. Returns one row
    per group.
    """
    inputs = set(model_inputs("stance", replies, parents))
    shuffled = sorted(inputs, key=lambda pair: digest(str(seed), *pair))[:_MOST_SEARCHED]
    generator = np.random.default_rng(seed)
    rows = []
    for group, pattern in _word_patterns().items():
        holding = [pair for pair in shuffled if any(map(pattern.search, pair))]
        totals = _attention_totals(holding[:_PAIRS_PER_GROUP], pattern, model)
        rows.append({"word_group": group, **_summarise(totals, generator)})
    table = pd.DataFrame(rows, columns=["word_group", "n_pairs", "n_tokens", *_FIGURES, "note"])
    return table.astype(dict.fromkeys(_FIGURES, float) | {"note": "str"})


def _word_patterns() -> dict[str, re.Pattern[str]]:
    words = tomllib.loads(Path(__file__).with_name("attention_words.toml").read_text("utf-8"))
    terms = reference_lexicon().terms
    words["scalar"] = [term for term, intensity in terms.items() if intensity > _EXTREME]
    return {group: _any_of(words[group]) for group in GROUPS}


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, words))})\b", re.IGNORECASE)


def _attention_totals(
    pairs: list[Input], pattern: re.Pattern[str], model: str | Path | None
) -> np.ndarray:
    """Give each pair its count of matching tokens, and their attention, plain and relative."""
    if not pairs:
        return np.empty((0, 3))
    from polar_core.text.networks.scorers import load_scorer

    scorer = load_scorer("stance", identify("stance", model))
    template = scorer.network.template
    rows = template.encode(pairs)
    totals = []
    for pair, row, weights in zip(pairs, rows, scorer.attention(rows), strict=True):
        matching = []
        for text, span in zip(pair, row.spans, strict=True):
            inside = np.zeros(len(text), dtype=bool)
            for match in pattern.finditer(text):
                inside[slice(*match.span())] = True
            offsets = template.tokenizer.encode(text, add_special_tokens=False).offsets
            read = zip(span, offsets, strict=False)  # the model may not read to the end
            matching += [position for position, (start, end) in read if inside[start:end].any()]
        if matching:
            mass = weights[matching].sum()
            average = weights[[position for span in row.spans for position in span]].mean()
            totals.append((len(matching), mass, mass / average))
    return np.array(totals).reshape(-1, 3)


def _summarise(totals: np.ndarray, generator: np.random.Generator) -> dict[str, object]:
    counts = {"n_pairs": len(totals), "n_tokens": int(totals[:, 0].sum())}
    if len(totals) < _FEWEST_PAIRS:
        return {**counts, "note": f"Fewer than {_FEWEST_PAIRS} pairs hold a word of this group."}
    if np.isnan(totals).any():
        return {**counts, "note": "This model does not give its attention."}
    resampled = generator.choice(totals, (_DRAWS, len(totals))).sum(1)
    estimates = totals[:, 1:].sum(0) / totals[:, 0].sum()
    low, high = np.quantile(resampled[:, 1:] / resampled[:, :1], [0.025, 0.975], axis=0)
    figures = np.column_stack([estimates, low, high]).ravel()
    return {**counts, **dict(zip(_FIGURES, figures, strict=True))}
