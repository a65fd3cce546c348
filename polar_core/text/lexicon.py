"""Lexicons of scalar terms: the six that ship with polar, and users' own files.

``reference`` is the list in Appendix F.4 of Guo et al. The five themed lists are
model-written, on the themes of the paper's Table 7, and are not the lists that the paper used.
"""

import csv
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from polar_core.errors import PolarError

REFERENCE = "reference"
THEMES = ("economics", "public_sentiment", "global_relations", "governance", "identity")

_SHIPPED = Path(__file__).with_name("lexicons")
_FORMAT = "A lexicon is a UTF-8 CSV file with the columns term and intensity."


@dataclass(frozen=True)
class Lexicon:
    """Lower-case words or phrases, each with an intensity from 0 to 1."""

    name: str
    terms: Mapping[str, float]


def load_lexicons(paths: Iterable[str | Path] = ()) -> tuple[Lexicon, ...]:
    """Read the reference lexicon, the five themed ones, and then the files in ``paths``.

    >>> reference, *themed = load_lexicons()
    >>> reference.terms["absolutely"], len(themed)
    (0.95, 5)
    """
    lexicons: dict[str, Lexicon] = {}
    for path in [*(_SHIPPED / f"{name}.csv" for name in (REFERENCE, *THEMES)), *map(Path, paths)]:
        if path.stem in lexicons:
            raise PolarError(f"{path}: there is already a lexicon named {path.stem}. Rename it.")
        lexicons[path.stem] = read_lexicon(path)
    return tuple(lexicons.values())


def reference_lexicon() -> Lexicon:
    """Read the paper's own list, the one behind ``scalar_intensity`` and ``scalar_share``."""
    return read_lexicon(_SHIPPED / f"{REFERENCE}.csv")


def read_lexicon(path: Path) -> Lexicon:
    """Read a CSV file with the columns ``term`` and ``intensity``. Its stem names the lexicon."""
    terms: dict[str, float] = {}
    for line, row in _read_rows(path):
        term = " ".join(row.get("term", "").lower().split())
        if not any(character.isalnum() for character in term):
            raise PolarError(f"{path}, line {line}: the term needs a letter or a digit.")
        try:
            intensity = float(row.get("intensity", ""))
        except ValueError:
            intensity = float("nan")
        if not 0 <= intensity <= 1:
            raise PolarError(
                f"{path}, line {line}: the intensity must be a number from 0 to 1, such as 0.85."
            )
        if terms.setdefault(term, intensity) != intensity:
            raise PolarError(f"{path}, line {line}: {term!r} has two intensities. Keep one.")
    if not terms:
        raise PolarError(f"{path}: the lexicon has no terms. {_FORMAT}")
    return Lexicon(path.stem, terms)


def _read_rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    """Give each row that is not blank with its line number."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
        delimiter = csv.Sniffer().sniff(lines[0], delimiters=",;\t").delimiter
        header, *rows = csv.reader(lines, delimiter=delimiter)
    except OSError as error:
        raise PolarError(f"{path}: cannot read the lexicon ({error.strerror}).") from error
    except (UnicodeDecodeError, csv.Error) as error:
        raise PolarError(f"{path}: not a lexicon. {_FORMAT}") from error
    header = [name.strip().lower() for name in header]
    if not {"term", "intensity"} <= set(header):
        raise PolarError(f"{path}: the first line does not name both columns. {_FORMAT}")
    numbered = [(line, row) for line, row in enumerate(rows, start=2) if "".join(row).strip()]
    for line, row in numbered:
        if "".join(row[len(header) :]).strip():  # "dire,0,95" would otherwise read as 0
            raise PolarError(
                f"{path}, line {line}: more values than columns. Write decimals with a point."
            )
    return [(line, dict(zip(header, row, strict=False))) for line, row in numbered]
