"""The rewired networks against transformers' own, on small random models."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from polar_core.errors import PolarError
from polar_core.text.identity import identify
from polar_core.text.networks import hardware
from polar_core.text.networks.batching import Batcher
from polar_core.text.networks.encoding import Template, Tokens
from polar_core.text.networks.linear import differentiable_linear, fastest_linear
from polar_core.text.networks.loading import load_tokenizer
from polar_core.text.networks.quantization import ZERO, quantize
from polar_core.text.networks.scorers import PerplexityScorer, StanceScorer, ToxicityScorer

DEBERTA_V3 = {
    "relative_attention": True,
    "share_att_key": True,
    "position_buckets": 8,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "pooler_hidden_size": 32,
}


@pytest.fixture(scope="module")
def tokenizer(tiny_model):
    return load_tokenizer(tiny_model("bert")).backend_tokenizer


@pytest.mark.parametrize("onednn", [True, False])
@pytest.mark.parametrize(
    ("model_type", "settings"),
    [("bert", {}), ("deberta-v2", DEBERTA_V3), ("roberta", {"type_vocab_size": 1})],
)
def test_stance_and_attention_match_transformers(
    tiny_model, sentences, fp32, model_type, settings, onednn
):
    folder = tiny_model(model_type, labels=["agree", "neutral", "disagree"], **settings)
    scorer = StanceScorer(identify("stance", folder), replace(fp32, onednn=onednn and fp32.onednn))
    pairs = list(pairwise(sentences))
    found = scorer.score(pairs), scorer.attention(scorer.network.template.encode(pairs))
    model = AutoModelForSequenceClassification.from_pretrained(folder, attn_implementation="eager")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    for pair, scores, attention in zip(pairs, *found, strict=True):
        inputs = tokenizer(*pair, return_tensors="pt")
        output = model.requires_grad_(False)(**inputs, output_attentions=True)
        assert scores == pytest.approx(output.logits[0].softmax(0).flip(0).numpy(), abs=1e-5)
        expected = output.attentions[-1][0, :, 0].mean(0).numpy()
        assert attention[: len(expected)] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("model_type", ["gpt2", "llama"])
def test_perplexity_matches_the_loss_of_transformers(tiny_model, sentences, fp32, model_type):
    folder = tiny_model(model_type, head="CausalLM")
    texts = [*sentences, "no"]
    found = PerplexityScorer(identify("perplexity", folder), fp32).score([(t,) for t in texts])
    model, tokenizer = (a.from_pretrained(folder) for a in (AutoModelForCausalLM, AutoTokenizer))
    for text, (perplexity, _) in zip(texts, found, strict=True):
        ids = torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(text)]])
        assert perplexity == pytest.approx(model(ids, labels=ids).loss.exp().item(), rel=1e-4)


def test_a_toxicity_model_with_exclusive_classes_is_read_by_softmax(tiny_model, fp32):
    folder = tiny_model("distilbert", labels=["neutral", "Toxic"])
    inputs = AutoTokenizer.from_pretrained(folder)("you idiot", return_tensors="pt")
    logits = AutoModelForSequenceClassification.from_pretrained(folder)(**inputs).logits
    found = ToxicityScorer(identify("toxicity", folder), fp32).score([("you idiot",)])
    assert found[0, 0] == pytest.approx(logits.softmax(1)[0, 1].item(), abs=1e-5)


@pytest.mark.parametrize(
    ("parent", "reply", "kept"),
    [
        (10, 20, (10, 20)),
        (500, 20, (80, 20)),
        (10, 500, (10, 90)),
        (500, 500, (30, 70)),
        (0, 1, (0, 1)),
    ],
)
def test_the_parent_is_shortened_first(tokenizer, parent, reply, kept):
    (row,) = Template.of_tokenizer(tokenizer, 2, 103).encode([("tax " * parent, "no " * reply)])
    assert tuple(row.ids.count(tokenizer.token_to_id(word)) for word in ("tax", "no")) == kept
    assert row.ids[-1] == tokenizer.token_to_id("[SEP]")
    assert row.truncated == (kept != (parent, reply))


def test_a_special_token_typed_in_a_post_is_text(tokenizer):
    (row,) = Template.of_tokenizer(tokenizer, 1, 50).encode([("no [SEP] yes",)])
    assert row.ids.count(tokenizer.token_to_id("[SEP]")) == 1


def rows_of(lengths):
    return [Tokens([index] * length, [0] * length) for index, length in enumerate(lengths)]


@given(st.lists(st.integers(1, 40), min_size=1), st.integers(40, 600))
def test_batches_shrink_until_they_fit_and_keep_the_order(fp32, lengths, memory):
    def forward(rows):
        if len(rows) * max(map(len, rows)) > memory:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return torch.tensor([row.ids[0] for row in rows])

    assert Batcher(fp32).map(forward, rows_of(lengths)).tolist() == list(range(len(lengths)))


@pytest.mark.parametrize(
    ("message", "raised"), [("MPS backend out of memory", PolarError), ("a bug", RuntimeError)]
)
def test_a_batch_that_never_succeeds_is_an_error(fp32, message, raised):
    def forward(rows):
        raise RuntimeError(message)

    with pytest.raises(raised):
        Batcher(fp32).map(forward, rows_of([5, 5, 5]))


def test_scoring_on_several_threads_leaves_their_number_as_it_was(fp32):
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    found = Batcher(fp32).map(lambda rows: torch.tensor([rows[0].ids[0]]), rows_of([9_999] * 5))
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert (found.tolist(), after) == ([0, 1, 2, 3, 4], 2)


def test_integer_products_survive_an_outlying_feature_and_ignore_the_batch():
    here = hardware.detect_hardware()
    if not here.int8:
        pytest.skip("this processor multiplies no integers")
    generator = torch.Generator().manual_seed(0)
    primer, x, weight = torch.randn(3, 40, 768, generator=generator)
    x[:, 7], weight[:, 7] = 100, 0
    layer = fastest_linear(weight, torch.ones(40), here)
    layer(primer)
    exact = x @ weight.T + 1
    assert (layer(x) - exact).norm() / exact.norm() < 0.05
    assert np.array_equal(layer(x)[:1], layer(x[:1]))


@pytest.mark.parametrize("size", [1.0, 1e-9])
def test_integer_layers_pass_back_the_gradient_of_float_ones(size):
    here = hardware.detect_hardware()
    if not here.int8:
        pytest.skip("this processor multiplies no integers")
    generator = torch.Generator().manual_seed(0)
    x, weight, gradient = (
        torch.randn(shape, generator=generator) for shape in [(40, 768), (192, 768), (40, 192)]
    )
    differentiable_linear(weight, torch.ones(192), here)(x.requires_grad_()).backward(
        size * gradient
    )
    exact = gradient @ weight
    assert (x.grad / size - exact).norm() / exact.norm() < 0.03


@given(st.integers(0, 2**32 - 1))
def test_weights_rounded_in_pairs_cannot_overflow_16_bits(seed):
    weight = np.random.default_rng(seed).standard_cauchy((8, 64)).astype(np.float32)
    levels, _ = quantize(weight, np.zeros(64, np.float32), np.ones(64, np.float32), True)
    pairs = (levels.astype(int) - ZERO).reshape(-1, 2)
    assert 255 * max(pairs.clip(0).sum(1).max(), (-pairs).clip(0).sum(1).max()) < 2**15


@pytest.mark.parametrize("capabilities", [{"sse2": True}, {"neon": True}])
def test_a_processor_without_avx2_runs_in_fp32(monkeypatch, capabilities):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    found = hardware.detect_hardware.__wrapped__()
    assert (found.dtype, found.int8) == (torch.float32, False)


def test_a_gpu_that_torch_cannot_compute_on_is_not_chosen(monkeypatch, caplog):
    create = torch.ones

    def fail_on_cuda(*shape, device="cpu", **options):
        if device == "cuda":
            raise RuntimeError("CUDA error: no kernel image is available for execution\nHints")
        return create(*shape, device=device, **options)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", fail_on_cuda)
    assert hardware.detect_hardware.__wrapped__().device.type == "cpu"
    assert "no kernel image is available for execution), so the models run" in caplog.text
