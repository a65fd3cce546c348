"""The CUDA path: its speed, its rounding, and its batches when memory runs short.

    python benchmarks/inference_gpu.py

It needs no download and no data: the networks have the shapes of toxic-bert, distilgpt2 and
polar-stance-fast, with random weights and tokens. So it leaves out tokenizing, and shows nothing
about trained weights.
"""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
import transformers

from polar_core.text.networks.batching import Batch, Batcher
from polar_core.text.networks.encoder import PackedEncoder
from polar_core.text.networks.encoding import Tokens
from polar_core.text.networks.gpt2 import PackedGpt2
from polar_core.text.networks.hardware import Hardware, detect_hardware
from polar_core.text.networks.linear import fastest_linear

TEXTS, PLAIN_TEXTS = 20_000, 300
SPARE_BYTES = 100e6  # beyond the weights, in the run that is short of memory
DEBERTA_V3_SMALL = {
    "vocab_size": 128_100,
    "hidden_size": 768,
    "pooler_hidden_size": 768,
    "intermediate_size": 3_072,
    "num_hidden_layers": 6,
    "num_attention_heads": 12,
    "relative_attention": True,
    "share_att_key": True,
    "position_buckets": 256,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
}
Forward = Callable[[list[Tokens]], torch.Tensor]


def networks(task: str, gpu: Hardware) -> tuple[Forward, Forward]:
    """Build polar's network and the stock one. Each gives a logit or a mean surprisal."""
    if task == "perplexity":
        model = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=6))
    elif task == "toxicity":
        model = transformers.BertForSequenceClassification(transformers.BertConfig())
    else:
        config = transformers.DebertaV2Config(**DEBERTA_V3_SMALL)
        model = transformers.DebertaV2ForSequenceClassification(config)
    model.eval().requires_grad_(False)
    causal = task == "perplexity"
    packed = PackedGpt2(model, gpu) if causal else PackedEncoder(model, gpu, fastest_linear)
    model.to(gpu.device)

    def fast(rows: list[Tokens]) -> torch.Tensor:
        batch = Batch(rows, gpu.device)
        if not causal:
            return packed.logits(batch)[:, 0]
        return batch.mean(packed.surprisal(batch, batch.pack(batch.ids)))

    def plain(rows: list[Tokens]) -> torch.Tensor:
        ids = Batch(rows, gpu.device).ids
        logits = model(ids).logits
        return torch.nn.functional.cross_entropy(logits.mT, ids)[None] if causal else logits[:, 0]

    return fast, plain


def timed(batcher: Batcher, forward: Forward, rows: list[Tokens]) -> tuple[float, torch.Tensor]:
    batcher.map(forward, rows[:PLAIN_TEXTS])
    start = time.perf_counter()
    scores = batcher.map(forward, rows)
    return len(rows) / (time.perf_counter() - start), scores


def main() -> None:
    gpu, generator = detect_hardware(), np.random.default_rng(0)
    if gpu.device.type != "cuda":
        raise SystemExit("This benchmark needs a CUDA device.")
    torch.manual_seed(0)
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}. Texts a second.\n")
    print("| Shape | Plain fp32 | polar | Largest error | Short of memory | Tokens a batch then |")
    print("|---|---|---|---|---|---|")
    for task, median in {"toxicity": 36, "stance": 80, "perplexity": 36}.items():
        lengths = generator.lognormal(np.log(median), 0.5, TEXTS).astype(int).clip(3, 512)
        rows = [Tokens(generator.integers(1, 30_000, n).tolist(), [0] * n) for n in lengths]
        fast, plain = networks(task, gpu)
        slow_rate, exact = timed(Batcher(replace(gpu, token_budget=0)), plain, rows[:PLAIN_TEXTS])
        rate, scores = timed(Batcher(gpu), fast, rows)
        torch.cuda.empty_cache()
        allowed = torch.cuda.memory_reserved() + SPARE_BYTES
        torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
        tight = Batcher(gpu)
        tight_rate, tight_scores = timed(tight, fast, rows)
        torch.cuda.set_per_process_memory_fraction(1.0)
        error = max((found[:PLAIN_TEXTS] - exact).abs().max() for found in (scores, tight_scores))
        print(
            f"| {task} | {slow_rate:,.0f} | {rate:,.0f} | {error:.4f} "
            f"| {tight_rate:,.0f} | {tight.token_budget:,} of {gpu.token_budget:,} |"
        )


if __name__ == "__main__":
    main()
