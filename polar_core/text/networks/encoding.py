"""How texts become one model input, in training and in scoring alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from tokenizers import Tokenizer

_PARENT_SHARE = 0.3  # of the room, kept however long the reply: a stance needs its object


@dataclass(frozen=True)
class Tokens:
    """One model input."""

    ids: list[int]
    types: list[int]
    spans: tuple[range, ...] = ()  # where each text stands in ``ids``
    truncated: bool = False

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Template:
    """The fixed tokens before, between and after an input's texts, and the room for all."""

    tokenizer: Tokenizer
    gaps: tuple[list[int], ...]
    max_tokens: int
    text_types: tuple[int, ...] = ()  # the token type of each text; empty if all types are 0
    gap_types: tuple[list[int], ...] = ()

    @classmethod
    def of_tokenizer(
        cls, tokenizer: Tokenizer, n_texts: int, max_tokens: int, use_types: bool = True
    ) -> Self:
        """Take the special tokens that the tokenizer itself puts around one or two texts."""
        example = tokenizer.encode("a", "a" if n_texts == 2 else None)
        gaps: list[list[int]] = [[]]
        gap_types: list[list[int]] = [[]]
        text_types = []
        marked = zip(example.sequence_ids, example.ids, example.type_ids, strict=True)
        for text, run in groupby(marked, key=lambda token: token[0]):
            _, ids, run_types = zip(*run, strict=True)
            if text is None:
                gaps[-1].extend(ids)
                gap_types[-1].extend(run_types)
            else:
                gaps.append([])
                gap_types.append([])
                text_types.append(run_types[0])
        if not (use_types and any(example.type_ids)):
            return cls(tokenizer, tuple(gaps), max_tokens)
        return cls(tokenizer, tuple(gaps), max_tokens, tuple(text_types), tuple(gap_types))

    def encode(self, inputs: Sequence[tuple[str, ...]]) -> list[Tokens]:
        """Tokenize posts or pairs. Texts lose their ends, and a parent before its reply."""
        texts = [text for item in inputs for text in item]
        encoded = iter(self.tokenizer.encode_batch_fast(texts, add_special_tokens=False))
        return [self._join([next(encoded).ids for _ in item]) for item in inputs]

    def _join(self, texts: list[list[int]]) -> Tokens:
        room = self.max_tokens - sum(map(len, self.gaps))
        *parents, post = texts
        kept = [ids[: max(room - len(post), int(room * _PARENT_SHARE))] for ids in parents]
        kept.append(post[: room - sum(map(len, kept))])
        ids, spans = list(self.gaps[0]), []
        for text, gap in zip(kept, self.gaps[1:], strict=True):
            spans.append(range(len(ids), len(ids) + len(text)))
            ids += text + gap
        types = list(self.gap_types[0]) if self.text_types else [0] * len(ids)
        for text, text_type, gap in zip(kept, self.text_types, self.gap_types[1:], strict=False):
            types += [text_type] * len(text) + gap
        return Tokens(ids, types, tuple(spans), truncated=kept != texts)
