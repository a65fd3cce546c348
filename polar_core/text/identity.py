"""Which model a name stands for, and where its files are."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from polar_core.errors import PolarError
from polar_core.text.hub import SUPPORT_FILES, WEIGHT_FILES, download_model

OWN_ADAPTERS = {
    name: Path(__file__).with_name("adapters") / name
    for name in ("polar-stance", "polar-stance-fast")
}
# In an adapter's folder: the hashes of the pairs that it learnt from, and was calibrated on.
PAIR_FILES = {"train": "training_pairs.npy", "validation": "validation_pairs.npy"}
_DEFAULTS = {
    "stance": "polar-stance",
    "toxicity": "unitary/toxic-bert@4d6c22e74ba2fdd26bc4f7238f50766b045a0d94",
    "perplexity": "distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa",
}
_COMMIT = re.compile(r"[0-9a-f]{40}")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?(@\S+)?")


@dataclass(frozen=True)
class ModelIdentity:
    """A model, pinned: ``revision`` is its commit on the hub, or a hash of its folder."""

    name: str
    revision: str
    source: str  # finds the same model again, also on another machine

    @property
    def is_default(self) -> bool:
        """Whether this is a shipped adapter, or a default model at its pinned revision."""
        return self.source in OWN_ADAPTERS or self.source in _DEFAULTS.values()


def identify(task: str, model: str | Path | None = None) -> ModelIdentity:
    """Pin ``model``: a folder, ``owner/name[@revision]``, a shipped adapter, or the default.

    A hub name without a commit means the copy already downloaded, or else the newest one.

    >>> identify("toxicity").name
    'unitary/toxic-bert'
    """
    source = _DEFAULTS[task] if model is None else str(model)
    if task == "stance" and source in OWN_ADAPTERS and not isinstance(model, Path):
        if model is not None and Path(source).is_dir():
            raise PolarError(
                f"{source} is both polar's adapter and a folder here. Give its full path."
            )
        return ModelIdentity(source, _hash_folder(OWN_ADAPTERS[source]), source)
    if Path(source).expanduser().is_dir():
        folder = Path(source).expanduser().resolve()
        return ModelIdentity(folder.name, _hash_folder(folder), str(folder))
    if isinstance(model, Path) or not _HUB_NAME.fullmatch(source):
        raise PolarError(f"Model {source}: no such folder. Give a folder or a hub name.")
    name, _, revision = source.partition("@")
    if not _COMMIT.fullmatch(revision):
        revision = download_model(name, revision or "main").name
    return ModelIdentity(name, revision, f"{name}@{revision}")


def model_folder(model: ModelIdentity) -> Path:
    """Find the model's files on this machine, downloading them the first time."""
    if model.source == f"{model.name}@{model.revision}":
        return download_model(model.name, model.revision)
    folder = OWN_ADAPTERS.get(model.source, Path(model.source))
    if not folder.is_dir() or _hash_folder(folder) != model.revision:
        raise PolarError(
            f"Model {model.name}: {folder} is missing or has changed. "
            "Every machine that scores needs the same files at that path."
        )
    return folder


def _files(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return sorted(path for pattern in patterns for path in folder.glob(pattern))


def _hash_folder(folder: Path) -> str:
    if not _files(folder, WEIGHT_FILES):
        raise PolarError(
            f"Model {folder}: the folder holds no weights. "
            "Give one written by `polar stance train` or by transformers' save_pretrained."
        )
    digest = hashlib.sha256()
    for path in _files(folder, SUPPORT_FILES + WEIGHT_FILES):
        if path.name == PAIR_FILES["validation"]:  # no score and no table depends on it
            continue
        status = path.stat()
        digest.update(path.name.encode() + _hash_file(path, status.st_size, status.st_ctime_ns))
    return digest.hexdigest()[:40]


@cache
def _hash_file(path: Path, size: int, changed: int) -> bytes:
    """Hash a file once for as long as its ``size`` and time of change stay the same."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
