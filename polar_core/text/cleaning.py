"""Turn a post as written into the words of its author, for training and for every scorer."""

import html
import re
from bisect import bisect_left

# No pattern can rescan a run of its own opening character, so each takes linear time.
_ENTITY = re.compile(r"&(?:amp;)?#?\w{1,32};")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\u200b\ufeff\ud800-\udfff]")
_TARGET = r"\((?:[^()]|\([^()]*\))*\)"  # of a link or an image
# A GIF, emote or picture. Directly after a word, "![" is an exclamation mark and then a link.
_IMAGE = re.compile(r"(?:(?<![^\s\[)>])!\[[^\[\]]*\]|!\[(?:gif|img|video)\])" + _TARGET)
_IMAGE_MARK = "\x01"  # no text contains it once _INVISIBLE is removed
_LINK = re.compile(r"\[([^\[\]]*)\]" + _TARGET)
_URL = re.compile(r"<?\b(?:https?://|www\.)[^\s<>]+>?", re.IGNORECASE)
_SPOILER = re.compile(r">!([^<>]*)!<")
_EMPHASIS = re.compile(
    r"(?<![\w*\\])(\*{1,3})(?=[^\s*])([^*\n]+)(?<=\S)\1"
    r"|(?<![\w\\])(_{1,3})(?=[^\s_])([^_\n]+)(?<=\S)\3(?!\w)"
    r"|(~~)([^~\n]+)~~"
)
_ESCAPE = re.compile(r"\\+([*_\[\]()#>~^.!-])|\\+")
_QUOTE_MARK = re.compile(r"(?<!\S)>+")
_NOT_A_LETTER = re.compile(r"\W+")

_MOST_RUN_ON_QUOTES = 32  # each one costs a search of the parent
_SHORTEST_QUOTE = 2  # words; a single one is found in the parent by chance


def clean(text: str, parent: str | None = None) -> str:
    """Strip markup, images, URLs and quotations, and put what is left on one line.

    Quoted lines go, or a reply would be scored on the words that it attacks. Where the
    line breaks are lost, a quotation ends where it stops repeating ``parent``. Removing
    quotations never empties a post.

    >>> clean("&gt; Taxes are theft\\n\\nThey are **not**, see [this](https://example.org).")
    'They are not, see this.'
    >>> clean("> taxes are theft No they aren't.", parent="I say taxes are theft.")
    "No they aren't."
    """
    lines = [line.strip() for line in _strip_markup(text).splitlines()]
    own = " ".join(line for line in lines if not line.startswith(">")).strip()
    whole = " ".join(line.lstrip("> ") for line in lines)
    if sum(map(bool, lines)) == 1 and parent and ">" in (line := "".join(lines)):
        own = _without_repeats(line, _strip_markup(parent)).strip()
    # Images go last, or a GIF in answer to a quotation would leave the quotation as the post.
    words = (own or whole).replace(_IMAGE_MARK, " ")
    return " ".join(_ESCAPE.sub(lambda match: match[1] or match[0], words).split())


def _strip_markup(text: str) -> str:
    # Reddit's dumps escape the entities that a post already held, hence twice.
    text = _ENTITY.sub(lambda match: html.unescape(html.unescape(match[0])), text)
    text = _IMAGE.sub(_IMAGE_MARK, _INVISIBLE.sub("", text))
    text = _URL.sub("", _LINK.sub(r"\1", _SPOILER.sub(r"\1", text)))
    for _ in range(2):  # italics inside bold
        text = _EMPHASIS.sub(lambda match: match[2] or match[4] or match[6], text)
    return text


def _without_repeats(line: str, parent: str) -> str:
    """Drop the words after each quotation mark for as long as they repeat the parent."""
    source = f" {_spelling(parent.split())} "
    first, *passages = _QUOTE_MARK.split(line, maxsplit=_MOST_RUN_ON_QUOTES)
    kept = [first]
    for passage in passages:
        words = passage.split()
        repeated = _repeated_words(words, source)
        if repeated >= _SHORTEST_QUOTE:
            kept.append(" ".join(words[repeated:]))
        else:
            kept.append(f">{passage}" if any(kept) else passage)
    return " ".join(kept)


def _repeated_words(words: list[str], source: str) -> int:
    """Count the opening words that stand in ``source`` in the same order."""

    def departs(last: int) -> bool:
        opening = _spelling(words[: last + 1])
        return bool(opening) and f" {opening} " not in source

    return bisect_left(range(len(words)), True, key=departs)


def _spelling(words: list[str]) -> str:
    return " ".join(filter(None, (_NOT_A_LETTER.sub("", word).casefold() for word in words)))
