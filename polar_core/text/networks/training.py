"""Train a LoRA stance adapter on labelled pairs, and write it to a folder."""

import json
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from polar_core.errors import PolarError
from polar_core.text.identity import PAIR_FILES, ModelIdentity, identify, model_folder
from polar_core.text.labelled_pairs import in_communities, label_targets, split_pairs
from polar_core.text.networks import encoder, loading
from polar_core.text.networks.fitting import Examples, fit
from polar_core.text.networks.hardware import Hardware, detect_hardware
from polar_core.text.networks.linear import differentiable_linear
from polar_core.text.networks.stance_network import (
    CARD_FILE,
    StanceNetwork,
    assemble,
    is_adapter,
    load_base,
    open_adapter,
    read_card,
)
from polar_core.text.recipe import Recipe
from polar_core.text.score_cache import digest
from polar_core.text.scoring import Input, model_inputs, release_models, score_inputs
from polar_core.text.stance import listed_pairs, pair_hashes

Progress = Callable[[int, int], object]  # takes how much is done, and of how much

_FEWEST_VALIDATION_PAIRS = 3
_INHERITED = ("base", "kind", "rank", "frozen_share", "head_scale")  # by further training
_HEADS = ("classifier", "score", "lm_head")


def train_stance(
    pairs: pd.DataFrame,
    folder: Path,
    recipe: Recipe,
    *,
    leave_out: Sequence[str] = (),
    progress: Progress = lambda step, total: None,
    teacher_progress: Progress = lambda n_scored, total: None,
) -> dict[str, Any]:
    """Train on the first 80% of the pairs, choose and calibrate on the next 10%.

    ``pairs`` is as :func:`polar_core.sources.pair_table.read_pairs` gives it. The
    communities in ``leave_out`` are dropped after the split. A base that is an adapter is
    trained further. An interrupted run resumes when called again. Returns what it writes to
    the adapter's ``stance.json``.
    """
    base = identify("stance", recipe.base)
    teacher = identify("stance", recipe.teacher) if recipe.teacher else None
    share = recipe.teacher_share or 0.5
    if teacher:
        recipe = replace(recipe, teacher_share=share)
    inherited = {
        part: np.concatenate([listed_pairs(m.source, part) for m in (base, teacher) if m])
        for part in PAIR_FILES
    }
    parts = _parts(pairs, leave_out, inherited["train"])
    inputs = [part["input"].tolist() for part in parts]
    targets = [label_targets(parts[0], recipe.soft_labels), label_targets(parts[1], soft=False)]
    contents = repr(inputs), *(target.tobytes().hex() for target in targets)
    run = digest(repr(recipe), base.revision, teacher.revision if teacher else "", *contents)
    checkpoint = _checkpoint(folder, run.hex())
    if teacher:
        if recipe.swap:
            inputs[0] += [item[::-1] for item in inputs[0]]
        cache = checkpoint.with_name("teacher.sqlite")
        taught = _ask(teacher, inputs[0], cache, teacher_progress)
        n = len(targets[0])  # a swapped pair has no label, so the teacher gives its whole target
        taught[:n] = (1 - share) * targets[0] + share * taught[:n]
        targets[0] = taught

    settings = asdict(replace(recipe, base=base.source, teacher=teacher.name if teacher else None))
    files = model_folder(base)
    continues = is_adapter(files)
    if continues:
        earlier = read_card(files)
        settings = {name: value for name, value in settings.items() if name not in _INHERITED}
        settings |= {name: earlier[name] for name in _INHERITED if name in earlier}
        settings["continues"] = earlier
        recipe = replace(recipe, kind=earlier["kind"])
    adapter, network = _prepare(base, files, recipe)
    train, validation = (
        Examples(network.template.encode(texts), torch.from_numpy(distributions))
        for texts, distributions in zip(inputs, targets, strict=True)
    )
    weights = {name: value for name, value in adapter.named_parameters() if value.requires_grad}
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    torch.set_flush_denormal(True)  # tiny gradients otherwise slow a CPU severalfold
    try:
        chosen = fit(network, weights, train, validation, recipe, checkpoint, progress, continues)
    except torch.OutOfMemoryError:
        raise PolarError("The GPU ran out of memory. Lower the batch size or max_tokens.") from None
    finally:
        torch.set_flush_denormal(False)
    card = {
        **settings,
        "leave_out": list(leave_out),
        "n_train": len(parts[0]),
        "n_validation": len(parts[1]),
        **chosen,
    }
    seen = {
        name: np.union1d(part["hash"], inherited[name])
        for name, part in zip(PAIR_FILES, parts, strict=True)
    }
    _publish(adapter, card, seen, checkpoint.parent, folder)
    return card


def _parts(pairs: pd.DataFrame, leave_out: Sequence[str], seen: np.ndarray) -> list[pd.DataFrame]:
    """The pairs to train on, and those to validate on that no model involved has seen."""
    pairs = split_pairs(pairs)
    pairs["input"] = model_inputs("stance", pairs["body"], pairs["parent_body"])
    pairs["hash"] = pair_hashes(pairs["input"])
    is_seen, left_out = np.isin(pairs["hash"], seen), in_communities(pairs, leave_out)
    if (is_seen & left_out).any():
        raise PolarError(
            f"The base or the teacher was trained on {(is_seen & left_out).sum():,} of the pairs "
            "to leave out. Start from a model that has not seen them."
        )
    train = pairs[(pairs["part"] == "train") & ~left_out]
    is_seen |= np.isin(pairs["hash"], train["hash"])
    validation = pairs[(pairs["part"] == "validation") & ~left_out & ~is_seen]
    if len(validation) < _FEWEST_VALIDATION_PAIRS or train["label"].nunique() < 2:
        raise PolarError(
            f"Too few labelled pairs: {len(train)} to train on and {len(validation)} new ones to "
            "validate on. Label some hundreds at least, with more than one stance among them."
        )
    return [train, validation]


def _ask(
    teacher: ModelIdentity, inputs: list[Input], cache: Path, progress: Progress
) -> np.ndarray:
    n_scored = 0

    def advance(n_more: int) -> None:
        nonlocal n_scored
        n_scored += n_more
        progress(n_scored, len(inputs))

    scores = score_inputs("stance", inputs, model=teacher.source, cache=cache, progress=advance)
    release_models()
    return scores


def _checkpoint(folder: Path, run: str) -> Path:
    checkpoint = folder / "checkpoint" / f"{run}.pt"
    if checkpoint.exists():
        return checkpoint
    if any(checkpoint.parent.glob("*.pt")):
        raise PolarError(
            f"{folder} holds an unfinished run with other pairs or settings. "
            "Repeat that command to resume it, or choose another folder."
        )
    if folder.is_file() or any(path != checkpoint.parent for path in folder.glob("*")):
        raise PolarError(f"{folder} is not empty. Choose a new folder for the adapter.")
    return checkpoint


def _prepare(base: ModelIdentity, files: Path, recipe: Recipe) -> tuple[PeftModel, StanceNetwork]:
    hardware = _training_hardware()
    with loading.reading(base.name):
        if is_adapter(files):
            adapter, files = open_adapter(files, recipe.kind, trainable=True)
        else:
            adapter = _new_adapter(base, files, recipe)
        tokenizer = loading.load_tokenizer(files)
    model = adapter.get_base_model()
    for value in adapter.parameters():
        value.data = value.data.to(torch.float32 if value.requires_grad else hardware.dtype)
    for module in adapter.modules():
        module.cast_input_dtype_enabled = False  # autocast does it, without a round trip to fp32
    if hardware.int8 and hardware.dtype == torch.float32 and encoder.is_supported(model.config):
        for module in model.base_model.encoder.modules():
            if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
                module.forward = differentiable_linear(module.weight, module.bias, hardware)
    # Evaluation mode turns dropout off: over so few epochs it only costs time.
    adapter.to(hardware.device).eval()
    with loading.reading(base.name):
        return adapter, assemble(model, tokenizer, recipe.kind, recipe.max_tokens, hardware, None)


def _new_adapter(base: ModelIdentity, files: Path, recipe: Recipe) -> PeftModel:
    torch.manual_seed(recipe.seed)
    model, untrained = load_base(files, recipe.kind)
    if recipe.kind == "encoder" and not untrained:
        _soften_head(model, recipe.head_scale)
    torch.manual_seed(recipe.seed)
    adapter = get_peft_model(model, _lora(model, untrained, recipe))
    config = adapter.peft_config["default"]
    config.base_model_name_or_path = base.source.removesuffix(f"@{base.revision}")
    config.revision = base.revision
    return adapter


def _training_hardware() -> Hardware:
    """Avoid fp16, whose gradients underflow."""
    hardware = detect_hardware()
    if hardware.dtype != torch.float16:
        return hardware
    bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    return replace(hardware, dtype=torch.bfloat16 if bf16 else torch.float32)


def _soften_head(model: PreTrainedModel, scale: float) -> None:
    """Scale the logits, if the head is one that the adapter saves."""
    for name, head in model.named_children():
        if name in _HEADS:
            *_, output = (part for part in head.modules() if isinstance(part, torch.nn.Linear))
            for value in output.parameters():
                value.detach().mul_(scale)


def _lora(model: PreTrainedModel, untrained: set[str], recipe: Recipe) -> LoraConfig:
    """Adapt the upper layers, and train in full the head and whatever starts at random."""
    whole = {name for name, _ in model.named_children() if name in _HEADS}
    whole |= {name.rpartition(".")[0] for name in untrained if name.split(".")[0] not in whole}
    projections = {
        name: module
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear | Conv1D) and not name.startswith(tuple(whole))
    }
    layers = {name: int(at[1]) for name in projections if (at := re.search(r"\.(\d+)\.", name))}
    n_frozen = int(recipe.frozen_share * len(set(layers.values())))
    return LoraConfig(
        r=recipe.rank,
        lora_alpha=recipe.rank,
        target_modules=[name for name in projections if layers.get(name, n_frozen) >= n_frozen],
        modules_to_save=sorted(whole) if recipe.kind == "encoder" else None,
        fan_in_fan_out=any(isinstance(module, Conv1D) for module in projections.values()),
    )


def _publish(
    adapter: PeftModel,
    card: dict[str, Any],
    seen: dict[str, np.ndarray],
    staging: Path,
    folder: Path,
) -> None:
    """Move the weights in last, so that a folder with weights is a whole model."""
    adapter.half().save_pretrained(str(staging), save_embedding_layers=False)
    (folder / CARD_FILE).write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")
    for part, hashes in seen.items():
        np.save(folder / PAIR_FILES[part], hashes)
    for name in ("adapter_config.json", "adapter_model.safetensors"):
        shutil.copymode(folder / CARD_FILE, staging / name)  # safetensors writes for its owner only
        (staging / name).replace(folder / name)
    shutil.rmtree(staging)
