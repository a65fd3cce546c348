"""Both kinds of stance model behind one interface: pairs in, three logits out."""

import json
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    PretrainedConfig,
    PreTrainedModel,
)

from polar_core.text.identity import ModelIdentity, identify, model_folder
from polar_core.text.networks import loading
from polar_core.text.networks.batching import Batch
from polar_core.text.networks.calibration import Calibration
from polar_core.text.networks.classifiers import Classifier, Verbalizer, sequence_classifier
from polar_core.text.networks.encoding import Template, Tokens
from polar_core.text.networks.hardware import Hardware
from polar_core.text.networks.linear import Layer, fastest_linear
from polar_core.text.weight import LABELS

CARD_FILE = "stance.json"

_PLAIN_CARD = {
    "kind": "encoder",
    "max_tokens": loading.MAX_TOKENS,
    "temperature": 1.0,
    "offsets": (0.0, 0.0, 0.0),
}
_NLI_LABELS = {"contradiction": "disagree", "entailment": "agree"}
_PROMPT = (
    "Comment:\n",
    "\n\nReply:\n",
    "\n\nThe reply's stance on the comment (disagree, neutral or agree) is:",
)


@dataclass(frozen=True)
class StanceNetwork:
    """A classifier of pairs, with the way to encode them."""

    template: Template
    classifier: Classifier
    columns: list[int]  # its outputs for disagree, neutral and agree
    hardware: Hardware
    config: PretrainedConfig
    trainable: bool = False  # fp32 adapters then sit on half-precision weights

    def logits(self, rows: list[Tokens]) -> torch.Tensor:
        """Give each pair its logits for disagree, neutral and agree."""
        with self.hardware.autocast() if self.trainable else nullcontext():
            logits = self.classifier.logits(Batch(rows, self.hardware.device))
        return logits[:, self.columns].float()


def load_base(folder: Path, kind: str) -> tuple[PreTrainedModel, set[str]]:
    """Read a model to put an adapter on, with the names of the weights that start at random.

    An encoder keeps a head for stance or entailment, and gets a new one otherwise.
    """
    if kind == "causal":
        return loading.load_trained(AutoModelForCausalLM, folder), set()
    if _columns(loading.load_config(folder)):
        return loading.load_weights(AutoModelForSequenceClassification, folder)
    return loading.load_weights(
        AutoModelForSequenceClassification,
        folder,
        id2label=dict(enumerate(LABELS)),
        label2id={label: index for index, label in enumerate(LABELS)},
        ignore_mismatched_sizes=True,
    )


def assemble(
    model: PreTrainedModel,
    tokenizer: Any,
    kind: str,
    max_tokens: int,
    hardware: Hardware,
    linear: Callable[..., Layer] | None,
    has_adapter: bool = True,
) -> StanceNetwork:
    """Wire a loaded model: frozen with ``linear``, or trainable without.

    A whole classifier gets the inputs that its tokenizer gives. An adapter is trained with token
    types wherever the model has embeddings for them.
    """
    limit = loading.token_limit(model.config, tokenizer, max_tokens)
    if kind == "causal":
        template, label_ids = verbalize(tokenizer, limit)
        verbalizer = Verbalizer(model, hardware, label_ids)
        return StanceNetwork(template, verbalizer, [0, 1, 2], hardware, model.config)
    columns = _columns(model.config)
    if not columns:
        raise ValueError(
            f"its labels are not {', '.join(LABELS)}. Name them under id2label in its "
            "config.json, or adapt it with `polar stance train`."
        )
    has_embeddings = loading.has_token_type_embeddings(model.config)
    use_types = loading.uses_token_types(model, tokenizer) or (has_adapter and has_embeddings)
    template = Template.of_tokenizer(tokenizer.backend_tokenizer, 2, limit, use_types)
    classifier = sequence_classifier(model, hardware, linear)
    return StanceNetwork(
        template, classifier, columns, hardware, model.config, trainable=linear is None
    )


def load_stance(identity: ModelIdentity, hardware: Hardware) -> tuple[StanceNetwork, Calibration]:
    """Read an adapter or a whole classifier for scoring, with its calibration."""
    folder = model_folder(identity)
    card = read_card(folder)
    kind = card["kind"]
    if has_adapter := is_adapter(folder):
        adapter, folder = open_adapter(folder, kind)
        model = adapter.merge_and_unload().eval().requires_grad_(False)
    else:
        model = loading.load_trained(AutoModelForSequenceClassification, folder)
        if _NLI_LABELS.keys() & set(loading.get_labels(model.config)):
            raise ValueError(
                "it judges entailment, which is a poor guide to stance. "
                "Give it as --base to `polar stance train`, and use the adapter."
            )
        if model.config.problem_type in ("regression", "multi_label_classification"):
            raise ValueError(
                f"its problem_type is {model.config.problem_type}, so its outputs are not a "
                "distribution over the three stances. Adapt it with `polar stance train`."
            )
    tokenizer = loading.load_tokenizer(folder)
    network = assemble(
        model, tokenizer, kind, card["max_tokens"], hardware, fastest_linear, has_adapter
    )
    return network, Calibration(card["temperature"], card["offsets"])


def is_adapter(folder: Path) -> bool:
    return (folder / "adapter_config.json").exists()


def read_card(folder: Path) -> dict[str, Any]:
    """Say how a stance model was trained and is to be read."""
    path = folder / CARD_FILE
    return _PLAIN_CARD | (json.loads(path.read_bytes()) if path.exists() else {})


def verbalize(tokenizer: Any, max_tokens: int) -> tuple[Template, list[int]]:
    """Build the prompt, and find the token that tells each label word from the other two.

    A word may split into several tokens. Those that all three share join the prompt, and
    the next one stands for the word.
    """

    def ids(text: str) -> list[int]:
        return tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids

    answers = [ids(f"{_PROMPT[2]} {label}") for label in LABELS]
    shared = takewhile(lambda tokens: len(set(tokens)) == 1, zip(*answers, strict=False))
    ending = [tokens[0] for tokens in shared]
    label_ids = [answer[len(ending)] for answer in answers]
    if len(set(label_ids)) < len(LABELS):
        raise ValueError("two label words start with the same token. Choose another base model.")
    start = [token for token in tokenizer.encode("a")[:1] if token == tokenizer.bos_token_id]
    gaps = (start + ids(_PROMPT[0]), ids(_PROMPT[1]), ending)
    return Template(tokenizer.backend_tokenizer, gaps, max_tokens), label_ids


def open_adapter(folder: Path, kind: str, trainable: bool = False) -> tuple[Any, Path]:
    """Put a saved adapter on its base model. Gives the peft model, and the base's folder."""
    from peft import PeftConfig, PeftModel

    config = PeftConfig.from_pretrained(str(folder))
    if config.task_type == "CAUSAL_LM" and kind != "causal":
        raise ValueError(f"it has no {CARD_FILE}, so the prompt that it learnt is unknown.")
    source = config.base_model_name_or_path
    pinned = config.revision and not Path(source).is_absolute()
    base = identify("stance", f"{source}@{config.revision}" if pinned else source)
    if config.revision and not pinned and config.revision != base.revision:
        raise ValueError(f"its base model in {source} has changed since training.")
    base_folder = model_folder(base)
    model, _ = load_base(base_folder, kind)
    adapter = PeftModel.from_pretrained(
        model, str(folder), is_trainable=trainable, torch_device="cpu"
    )
    return adapter, base_folder


def _columns(config: PretrainedConfig) -> list[int]:
    names = [_NLI_LABELS.get(name, name) for name in loading.get_labels(config)]
    return [names.index(label) for label in LABELS] if sorted(names) == sorted(LABELS) else []
