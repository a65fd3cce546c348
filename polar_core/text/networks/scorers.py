"""The three scorers, each loaded once per process."""

import gc
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy import special
from torch.nn import functional
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, PretrainedConfig

from polar_core.text.identity import ModelIdentity, model_folder
from polar_core.text.networks import encoder, gpt2, loading
from polar_core.text.networks.batching import Batch, Batcher
from polar_core.text.networks.classifiers import Classifier, sequence_classifier
from polar_core.text.networks.encoding import Template, Tokens
from polar_core.text.networks.hardware import Hardware, detect_hardware
from polar_core.text.networks.linear import fastest_linear, float_linear
from polar_core.text.networks.stance_network import load_stance
from polar_core.text.networks.toxicity_head import ToxicityHead
from polar_core.text.networks.verification import build_verified_scorer
from polar_core.text.weight import stance_weight

Inputs = Sequence[tuple[str, ...]]

_DOUBTFUL = (0.15, 0.96)  # outside, the sigmoid is flat enough to hide integer rounding
_SIGMOID_SLOPE = _DOUBTFUL[0] * (1 - _DOUBTFUL[0])  # the steepest at which integers are used
_HARMLESS_AND_TOXIC = [("Thank you, that was helpful.",), ("Shut up, you stupid fucking idiot.",)]
# The first thing that each network reads, so that its integer layers never learn from a study.
_PRIMER = (
    "I think the new law is a good idea, because it will cut costs for all. What do you think?",
    "No, that's wrong. It failed in 2016 and you know it! Thanks anyway, I agree about the rest.",
)


class StanceScorer:
    """Pairs to ``p_disagree, p_neutral, p_agree``."""

    def __init__(self, identity: ModelIdentity, hardware: Hardware) -> None:
        self.network, self.calibration = load_stance(identity, hardware)
        self.batcher = Batcher(hardware)
        self.score([_PRIMER])
        network = self.network
        self.matches_version_1 = _matches_version_1(
            network.config, network.template, network.classifier, is_pair=True
        )

    def compute_check_values(self, inputs: Inputs) -> np.ndarray:
        """Give each pair its weight."""
        return stance_weight(*self.score(inputs).T)

    def score(self, inputs: Inputs) -> np.ndarray:
        """Score cleaned pairs."""
        logits = self.batcher.map(self.network.logits, self.network.template.encode(inputs))
        return self.calibration.apply(logits).softmax(1).numpy()

    def attention(self, rows: list[Tokens]) -> np.ndarray:
        """Give each pair's last-layer attention on its tokens, padded to one length."""
        width = max(map(len, rows))

        def forward(some: list[Tokens]) -> torch.Tensor:
            batch = Batch(some, self.network.hardware.device)
            weights = self.network.classifier.attention(batch)
            return functional.pad(weights, (0, width - batch.width))

        return self.batcher.map(forward, rows).numpy()


class ToxicityScorer:
    """Posts to ``toxicity, truncated``.

    A first pass in integers settles the plainly harmless and the plainly toxic posts. The
    few in between, where rounding could move a flag, are scored again in floating point.
    """

    def __init__(self, identity: ModelIdentity, hardware: Hardware) -> None:
        folder = model_folder(identity)
        model = loading.load_trained(AutoModelForSequenceClassification, folder)
        tokenizer, config = loading.load_tokenizer(folder), model.config
        limit = loading.token_limit(config, tokenizer)
        use_types = loading.uses_token_types(model, tokenizer)
        self._template = Template.of_tokenizer(tokenizer.backend_tokenizer, 1, limit, use_types)
        self._head = ToxicityHead.from_config(config)
        self._screen = None
        # A regression output has no flat ends in which to hide integer rounding.
        if hardware.int8 and encoder.is_supported(config) and self._head.activation != "identity":
            self._screen = encoder.PackedEncoder(model, hardware, fastest_linear)
        self._precise = sequence_classifier(model, hardware, float_linear)
        self._device, self.batcher = hardware.device, Batcher(hardware)
        self.score([(" ".join(_PRIMER),)])
        outputs = self._compute_logits(self._precise, self._template.encode(_HARMLESS_AND_TOXIC))
        self._head.validate(*outputs[:, self._head.column].tolist())
        is_exclusive = config.num_labels > 1 and config.problem_type != "multi_label_classification"
        self.matches_version_1 = self._head.activation == (
            "softmax" if is_exclusive else "sigmoid"
        ) and _matches_version_1(config, self._template, self._precise, is_pair=False)

    def compute_check_values(self, inputs: Inputs) -> np.ndarray:
        """Give each post its first pass's log-odds, on the scale of a probability.

        Near 0 and 1 a probability would hide errors that matter for other posts.
        """
        scores = self._run(self._screen or self._precise, self._template.encode(inputs))
        if self._head.activation == "identity":
            return scores
        return special.logit(scores.clip(1e-9, 1 - 1e-9)) * _SIGMOID_SLOPE

    def score(self, inputs: Inputs) -> np.ndarray:
        """Score cleaned posts."""
        rows = self._template.encode(inputs)
        scores = self._run(self._screen or self._precise, rows)
        doubtful = np.flatnonzero((scores > _DOUBTFUL[0]) & (scores < _DOUBTFUL[1]))
        if self._screen and len(doubtful):
            scores[doubtful] = self._run(self._precise, [rows[index] for index in doubtful])
        return _with_truncation(scores, rows)

    def _run(self, network: Classifier, rows: list[Tokens]) -> np.ndarray:
        return self._head.apply(self._compute_logits(network, rows))

    def _compute_logits(self, network: Classifier, rows: list[Tokens]) -> torch.Tensor:
        return self.batcher.map(lambda some: network.logits(Batch(some, self._device)), rows)


class PerplexityScorer:
    """Posts to ``perplexity, truncated``."""

    matches_version_1 = True

    def __init__(self, identity: ModelIdentity, hardware: Hardware) -> None:
        folder = model_folder(identity)
        model = loading.load_trained(AutoModelForCausalLM, folder)
        tokenizer, config = loading.load_tokenizer(folder), model.config
        start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        masked = any("MaskedLM" in name for name in config.architectures or ())
        if start is None or masked:
            raise ValueError("it is no causal language model with a start token.")
        limit = loading.token_limit(config, tokenizer) + 1  # the last token is only predicted
        self._template = Template(tokenizer.backend_tokenizer, ([start], []), limit)
        self._device, self.batcher = hardware.device, Batcher(hardware)
        if gpt2.is_supported(config) and not hardware.use_stock:
            self._surprisal = gpt2.PackedGpt2(model, hardware).surprisal
        else:  # in fp32, since some models' logits are too large for half precision
            self._model = model.to(hardware.device)
            self._surprisal = self._stock_surprisal
            self._validate_causality()
        self.score([(" ".join(_PRIMER),)])

    def _validate_causality(self) -> None:
        """Raise if a position's logits depend on the tokens that it is meant to predict."""
        ids = torch.tensor([self._template.encode([_PRIMER[:1]])[0].ids], device=self._device)
        with torch.inference_mode():
            whole, start = (self._model(input_ids=x).logits[0, :2] for x in (ids, ids[:, :2]))
        if not torch.allclose(whole, start, rtol=1e-3, atol=1e-2):
            raise ValueError("it attends to later tokens, so it is no causal language model.")

    def compute_check_values(self, inputs: Inputs) -> np.ndarray:
        """Give each post its log-perplexity."""
        return np.log(self.score(inputs)[:, 0])

    def score(self, inputs: Inputs) -> np.ndarray:
        """Score cleaned posts."""
        rows = self._template.encode(inputs)
        return _with_truncation(self.batcher.map(self._mean_surprisal, rows).exp().numpy(), rows)

    def _mean_surprisal(self, rows: list[Tokens]) -> torch.Tensor:
        def shifted(part: slice) -> Batch:
            cut = [replace(row, ids=row.ids[part], types=row.types[part]) for row in rows]
            return Batch(cut, self._device)

        batch, following = shifted(slice(-1)), shifted(slice(1, None))
        return batch.mean(self._surprisal(batch, following.pack(following.ids)))

    def _stock_surprisal(self, batch: Batch, targets: torch.Tensor) -> torch.Tensor:
        output = self._model(input_ids=batch.ids, attention_mask=batch.mask.long(), use_cache=False)
        return functional.cross_entropy(batch.pack(output.logits), targets, reduction="none")


SCORERS: dict[str, Any] = {
    "stance": StanceScorer,
    "toxicity": ToxicityScorer,
    "perplexity": PerplexityScorer,
}
_loaded: dict[str, tuple[ModelIdentity, Any]] = {}
_verified: dict[tuple[str, ModelIdentity], Hardware] = {}
_loading = threading.Lock()  # a worker's threads share one copy


def load_scorer(task: str, identity: ModelIdentity) -> Any:
    """Give the task's scorer, which stays loaded until the task is given another model."""
    with _loading:
        if task not in _loaded or _loaded[task][0] != identity:
            _loaded.pop(task, None)
            with loading.reading(identity.name):
                _loaded[task] = identity, _build_scorer(task, identity)
        return _loaded[task][1]


def _build_scorer(task: str, identity: ModelIdentity) -> Any:
    """Verify any model but the pinned defaults, whose errors the tests and benchmarks measure."""
    build, fastest = partial(SCORERS[task], identity), detect_hardware()
    if identity.is_default:
        return build(fastest)
    if (task, identity) in _verified:
        scorer = build(_verified[task, identity])
    else:
        scorer, _verified[task, identity] = build_verified_scorer(task, build, fastest)
    scorer.matches_version_1 &= _verified[task, identity] == fastest
    return scorer


def unload_scorers() -> None:
    """Forget every loaded model."""
    with _loading:
        _loaded.clear()
    gc.collect()


def _matches_version_1(
    config: PretrainedConfig, template: Template, classifier: Classifier, is_pair: bool
) -> bool:
    """Whether scoring version 1, which always padded on the right, gave the model this input."""
    had_types = is_pair and loading.has_token_type_embeddings(config)
    return classifier.ignores_padding and had_types == bool(template.text_types)


def _with_truncation(scores: np.ndarray, rows: list[Tokens]) -> np.ndarray:
    valid = np.where(np.isfinite(scores), scores, np.nan)
    return np.column_stack([valid, [row.truncated for row in rows]])
