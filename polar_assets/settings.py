"""The settings in ``polar.toml``: their names, defaults and meanings."""

import difflib
import re
import tomllib
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from polar_assets.months import parse_month
from polar_core.errors import PolarError
from polar_core.sources.options import COLUMN_KEYS

FORMAT = 1

Month = Annotated[str, AfterValidator(parse_month)]
Feature = Literal["toxicity", "scalar", "perplexity"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class InputFile(Section):
    path: str
    community: str | None = None


class Stance(Section):
    source: Literal["model", "labels"] = "model"
    """`"model"` scores every reply. `"labels"` uses the input's own labels or probabilities, and
    leaves out the replies that have none."""
    model: str | None = None
    """A folder, a hub name (`owner/name` or `owner/name@revision`), or `polar-stance-fast`, which
    is smaller. Unset is `polar-stance`."""


class Language(Section):
    features: list[Feature] = ["toxicity", "scalar", "perplexity"]
    """Which language features to compute. `[]` loads no language model."""
    toxicity_model: str | None = None
    """A folder or a hub name. Unset is unitary/toxic-bert."""
    perplexity_model: str | None = None
    """A folder or a hub name. Unset is distilbert/distilgpt2."""
    toxicity_threshold: float = Field(default=0.9, gt=0, le=1)
    """A post is extremely toxic from this score up."""
    scalar_threshold: float = Field(default=0.9, ge=0, lt=1)
    """A term is extreme when its intensity is above this."""
    lexicons: list[str] = []
    """Your own lexicons: CSV files with the columns `term` and `intensity`."""
    sample: int | None = Field(default=None, ge=1)
    """Score at most this many posts of each community and month. Unset scores all."""


class Frustration(Section):
    method: Literal["optimal", "greedy"] = "optimal"
    """`"greedy"` is the paper's search, which often misses the optimum."""
    shuffles: int = Field(default=199, ge=199)
    """How many graphs with shuffled signs make each null band."""
    proof_seconds: float = Field(default=10.0, ge=0)
    """The time allowed for proving one month's optimum."""


class Dates(Section):
    format: str | None = None
    """`"day-first"`, `"month-first"` or a `strptime` pattern. Needed only for ambiguous dates."""


class Tables(Section):
    quoted: bool = True
    """`false` reads quotation marks in CSV and TSV files as ordinary text."""


class Privacy(Section):
    pseudonymize: bool = True
    """Replace each author by a keyed hash before anything is written."""


class Compute(Section):
    scheduler: str | None = None
    """The address of a Dask scheduler. Unset runs on this machine."""


class Settings(Section):
    format: int = FORMAT
    """The version of the study's layout. `polar init` writes it."""
    name: str | None = None
    """The study's name, and the community of files that name none. Unset is the folder's name."""
    files: list[InputFile] = Field(min_length=1)
    """The inputs: paths or patterns, relative to the study. Write
    `{path = "a.csv", community = "A"}` to name a file's community."""
    first_month: Month | None = Field(default=None, alias="from")
    """The first month, as `"YYYY-MM"`. Unset follows the data."""
    last_month: Month | None = Field(default=None, alias="to")
    """The last month, included. Unset follows the data."""
    communities: list[str] = []
    """The communities to keep, in any letter case. `[]` keeps all."""
    bots: list[str] = []
    """Authors to treat as bots, beside AutoModerator and `*-ModTeam`."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    """Seeds every random choice."""
    synthetic: bool = False
    """Label the results as made from fabricated data."""
    stance: Stance = Stance()
    language: Language = Language()
    frustration: Frustration = Frustration()
    columns: dict[str, str] = {}
    """Which column of a table holds what, for example `columns.parent_id = "in_reply"`."""
    dates: Dates = Dates()
    tables: Tables = Tables()
    privacy: Privacy = Privacy()
    compute: Compute = Compute()

    @field_validator("files", mode="before")
    @classmethod
    def _accept_plain_paths(cls, files: Any) -> Any:
        if not isinstance(files, list):
            return files
        return [{"path": file} if isinstance(file, str) else file for file in files]

    @field_validator("communities")
    @classmethod
    def _drop_reddits_prefix(cls, names: list[str]) -> list[str]:
        return [re.sub(r"^/?r/", "", name.strip()) for name in names]

    @field_validator("columns")
    @classmethod
    def _know_the_columns(cls, columns: dict[str, str]) -> dict[str, str]:
        for key in columns.keys() - set(COLUMN_KEYS):
            raise ValueError(_unknown(f"columns.{key}"))
        return columns

    @model_validator(mode="after")
    def _have_months(self) -> Self:
        if self.first_month and self.last_month and self.first_month > self.last_month:
            raise ValueError(
                f"the month range is empty: from {self.first_month} is after to {self.last_month}."
            )
        return self


def fields(section: type[Section] = Settings, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each setting's dotted name, with its pydantic field."""
    for name, field in section.model_fields.items():
        if isinstance(field.default, Section):
            yield from fields(type(field.default), f"{name}.")
        else:
            yield prefix + (field.alias or name), field


def _unknown(key: str) -> str:
    known = [name for name, _ in fields()] + [f"columns.{name}" for name in COLUMN_KEYS]
    known += [f"files.{name}" for name in InputFile.model_fields]
    misplaced = [name for name in known if name.split(".")[-1] == key.split(".")[-1].lower()]
    nearest = difflib.get_close_matches(key.lower(), misplaced or known, n=1, cutoff=0)[0]
    return f"unknown setting {key}. The nearest known one is {nearest}."


def _explain(error: Any) -> str:
    key = ".".join(part for part in error["loc"] if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        inner = next(iter(error["input"]), None) if isinstance(error["input"], dict) else None
        return _unknown(f"{key}.{inner}" if inner else key)
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["type"] == "missing":
        return f"{key} is missing."
    return f"{key} is {error['input']!r}. {error['msg']}."


def validate(values: dict[str, Any], origin: str) -> Settings:
    stored = values.get("format", FORMAT)
    if isinstance(stored, int) and stored > FORMAT:
        raise PolarError(
            f"{origin}: this study has format {stored}, and this polar reads up to {FORMAT}. "
            "Upgrade polar to open it."
        )
    try:
        return Settings.model_validate(values)
    except ValidationError as invalid:
        raise PolarError("\n".join(f"{origin}: {_explain(e)}" for e in invalid.errors())) from None


def assign(values: dict[str, Any], assignment: str) -> None:
    """Apply ``KEY=VALUE``, where the value is TOML or else a plain string."""
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise PolarError(f"--set {assignment}: write KEY=VALUE, for example stance.source=labels.")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    *sections, name = key.split(".")
    for section in sections:
        values = values.setdefault(section, {})
        if not isinstance(values, dict):
            raise PolarError(f"--set: {_unknown(key)}")
    values[name] = value
