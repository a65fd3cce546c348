"""Read a model's files with transformers: quietly, offline, and running none of its code."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer, PretrainedConfig, PreTrainedModel

from polar_core.errors import PolarError

_LOCAL = {"trust_remote_code": False, "local_files_only": True}
MAX_TOKENS = 512


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Silence transformers, and turn a failure to load the model into a short message."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, KeyError, ImportError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        if "trust_remote_code" in str(error):
            cause = "it needs code from its repository, which polar never runs"
        raise PolarError(f"Model {name} cannot be loaded: {cause}") from error
    finally:
        transformers.logging.set_verbosity(verbosity)


def load_config(folder: Path) -> PretrainedConfig:
    """Read the model's architecture."""
    return AutoConfig.from_pretrained(folder, **_LOCAL)


def load_tokenizer(folder: Path) -> Any:
    """Read the tokenizer, set to cut and pad nothing and to treat "[SEP]" in a post as text."""
    tokenizer = AutoTokenizer.from_pretrained(folder, **_LOCAL)
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids) + 2:
        raise ValueError("it has no tokenizer.json. Save its tokenizer in the same folder.")
    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True
    return tokenizer


def load_weights(kind: Any, folder: Path, **overrides: Any) -> tuple[PreTrainedModel, set[str]]:
    """Read the model in fp32, with the names of the weights that its files did not supply."""
    model, report = kind.from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True, **_LOCAL, **overrides
    )
    untrained = set(report["missing_keys"]) | {entry[0] for entry in report["mismatched_keys"]}
    return model.eval().requires_grad_(False), untrained


def load_trained(kind: Any, folder: Path) -> PreTrainedModel:
    """Read a model that is ready for its task. Transformers would make up a missing head."""
    model, untrained = load_weights(kind, folder)
    if untrained:
        raise ValueError(f"it was not trained for this task (it lacks {min(untrained)}).")
    return model


def token_limit(config: PretrainedConfig, tokenizer: Any, wanted: int = MAX_TOKENS) -> int:
    """Lower ``wanted`` to the longest input that the model takes."""
    positions = max(getattr(config, "max_position_embeddings", None) or 0, 0)  # XLNet gives -1
    return min(wanted, positions or wanted, tokenizer.model_max_length)


def uses_token_types(model: PreTrainedModel, tokenizer: Any) -> bool:
    """Whether the tokenizer gives ``token_type_ids``, and the model can tell them apart."""
    return (
        "token_type_ids" in tokenizer("a", "a")
        and "token_type_ids" in inspect.signature(model.forward).parameters
        and getattr(model.config, "type_vocab_size", 2) > 1
    )


def has_token_type_embeddings(config: PretrainedConfig) -> bool:
    return getattr(config, "type_vocab_size", 0) > 1


def get_labels(config: PretrainedConfig) -> list[str]:
    """The names of the model's outputs, in lower case."""
    return [str(config.id2label[index]).lower() for index in range(config.num_labels)]
