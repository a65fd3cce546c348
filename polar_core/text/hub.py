"""Download a model from the Hugging Face hub, or complete the copy in its cache."""

from pathlib import Path

from polar_core.errors import PolarError

# No pattern admits code. Pickled weights come second, and torch unpickles only tensors.
SUPPORT_FILES = ("*.json", "*.txt", "*.model", "*.npy")
WEIGHT_FILES = ("*.safetensors", "*model*.bin")


def download_model(name: str, revision: str) -> Path:
    """Give the directory of the model's files. The hub is asked only if some may be missing."""
    from huggingface_hub import errors, utils

    try:
        directory = _get_snapshot(name, revision, local_files_only=True)
        if directory and _has_file_listing(name, directory.name):
            return directory
    except errors.IncompleteSnapshotError as error:
        directory = Path(error.snapshot_path)
    except errors.LocalEntryNotFoundError, errors.HFValidationError:
        directory = None
    utils.disable_progress_bars()
    utils.logging.set_verbosity_error()
    try:
        # A partial copy is completed at its own commit, to which cached scores may belong.
        commit = directory.name if directory else revision
        directory = _get_snapshot(name, commit, local_files_only=False)
    except Exception as error:  # the hub's, its HTTP client's and the disk's share no base
        raise PolarError(f"Model {name}: {_download_advice(name, revision, error)}") from error
    if directory is None:
        raise PolarError(f"Model {name}: it has no PyTorch weights. Choose another model.")
    return directory


def _get_snapshot(name: str, revision: str, local_files_only: bool) -> Path | None:
    from huggingface_hub import snapshot_download

    for weights in WEIGHT_FILES:
        directory = snapshot_download(
            name,
            revision=revision,
            allow_patterns=[*SUPPORT_FILES, weights],
            ignore_patterns=["*/*"],
            local_files_only=local_files_only,
        )
        if any(Path(directory).glob(weights)):
            return Path(directory)
    return None


def _has_file_listing(name: str, commit: str) -> bool:
    """Whether the cache lists the commit's files. Without that, any snapshot passes as complete."""
    from huggingface_hub import errors, get_cached_repo_tree

    try:
        get_cached_repo_tree(name, revision=commit)
    except errors.CachedRepoTreeNotFoundError:
        return False
    return True


def _download_advice(name: str, revision: str, error: BaseException) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if isinstance(error, errors.RevisionNotFoundError):
        return f"it has no revision {revision}. Correct what follows the @, or leave it out."
    if isinstance(error, errors.GatedRepoError) or status == 403:
        return (
            "the hub refuses access, as it does to a gated model. Accept its terms at "
            f"https://huggingface.co/{name}, then run `hf auth login` or set HF_TOKEN."
        )
    if isinstance(error, errors.HFValidationError) or status in (401, 404):
        return (
            "there is no such folder, and no such model on the hub. Check the name. "
            "For a private or gated model, run `hf auth login` or set HF_TOKEN."
        )
    return (
        f"it cannot be downloaded ({type(error).__name__}). Check the connection, HF_HUB_OFFLINE "
        f"and the disk space, or run `hf download {name}` elsewhere and give the folder."
    )
