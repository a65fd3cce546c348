"""A model that a user brings agrees with stock transformers, or is refused."""

import json
import shutil
from itertools import pairwise

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from polar_core.errors import PolarError
from polar_core.text.identity import identify, model_folder
from polar_core.text.networks import scorers
from polar_core.text.networks.hardware import detect_hardware
from polar_core.text.networks.verification import build_verified_scorer
from polar_core.text.perplexity import score_perplexity
from polar_core.text.score_cache import ScoreCache, digest
from polar_core.text.stance import score_stance
from polar_core.text.toxicity import score_toxicity
from polar_core.text.weight import LABELS

XLNET = {"d_head": 16, "d_inner": 64}
HARMS = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]


def compute_stock_logits(directory, inputs):
    model = AutoModelForSequenceClassification.from_pretrained(directory).requires_grad_(False)
    tokenizer = AutoTokenizer.from_pretrained(directory)
    return torch.cat([model(**tokenizer(*texts, return_tensors="pt")).logits for texts in inputs])


def set_output(directory, scale, bias):
    weights = load_file(directory / "model.safetensors")
    weights["classifier.weight"] *= scale
    weights["classifier.bias"] += bias
    save_file(weights, directory / "model.safetensors", {"format": "pt"})
    return directory


@pytest.fixture(scope="module")
def regression_model(tiny_model):
    return set_output(tiny_model("bert", labels=["toxicity"], problem_type="regression"), 0.1, 0.9)


@pytest.mark.parametrize(
    ("labels", "problem_type", "activation"),
    [
        (HARMS, None, "sigmoid"),
        (["toxic", "insult"], None, "sigmoid"),
        (["toxic"], None, "sigmoid"),
        (["toxic", "civil"], None, "softmax"),
        (["hate", "noHate"], None, "softmax"),
        (["hate", "hate-free"], None, "softmax"),
        (["offensive", "hate speech", "neither"], None, "softmax"),
        (["toxic", "non-toxic"], "multi_label_classification", "sigmoid"),
        (["toxic", "spam", "question"], "single_label_classification", "softmax"),
    ],
)
def test_a_toxicity_head_gets_its_own_activation(
    tiny_model, sentences, labels, problem_type, activation
):
    model = tiny_model("bert", labels=labels, problem_type=problem_type)
    logits = compute_stock_logits(model, zip(sentences))
    expected = logits.sigmoid() if activation == "sigmoid" else logits.softmax(1)
    assert score_toxicity(sentences, model=model) == pytest.approx(expected[:, 0], abs=0.02)


def test_a_regression_head_is_read_as_it_is(regression_model, sentences):
    expected = compute_stock_logits(regression_model, zip(sentences))[:, 0]
    assert score_toxicity(sentences, model=regression_model) == pytest.approx(expected, abs=0.02)


def test_a_head_whose_meaning_is_unknown_is_refused(tiny_model):
    with pytest.raises(PolarError, match="Set problem_type"):
        score_toxicity(["no"], model=tiny_model("bert", labels=["toxic", "spam", "question"]))
    rating = tiny_model("bert", labels=["toxicity"], problem_type="regression")
    with pytest.raises(PolarError, match="not on a scale from 0 to 1"):
        score_toxicity(["no"], model=set_output(rating, 0.1, 4))
    stance = tiny_model("bert", labels=LABELS, problem_type="multi_label_classification")
    with pytest.raises(PolarError, match="not a distribution"):
        score_stance(["yes"], ["no"], model=stance)


def test_the_real_multi_label_model_reads_the_same_without_its_problem_type(tmp_path):
    copy = shutil.copytree(model_folder(identify("toxicity")), tmp_path / "model")
    config = json.loads((copy / "config.json").read_text())
    del config["problem_type"]
    (copy / "config.json").write_text(json.dumps(config))
    posts = ["Thank you!", "Damn, that is a silly plan.", "You are a stupid idiot."]
    assert score_toxicity(posts, model=copy) == pytest.approx(score_toxicity(posts), abs=0.02)


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [
        ("xlnet", XLNET),
        ("gpt2", {"pad_token_id": None}),
        ("gpt2", {}),
        ("distilbert", {"has_types": True}),
        ("bert", {"has_types": False}),
        ("electra", {"has_types": True}),
    ],
)
def test_any_architecture_agrees_with_transformers(tiny_model, sentences, model_type, settings):
    model = tiny_model(model_type, labels=["neutral", "toxic"], **settings)
    expected = compute_stock_logits(model, zip(sentences)).softmax(1)[:, 1]
    assert score_toxicity(sentences, model=model) == pytest.approx(expected, abs=0.02)

    model, pairs = tiny_model(model_type, labels=LABELS, **settings), list(pairwise(sentences))
    disagree, neutral, agree = compute_stock_logits(model, pairs).softmax(1).T
    weights = score_stance(*zip(*pairs, strict=True), model=model)["weight"].to_numpy()
    assert weights == pytest.approx((agree - disagree) * (1 - neutral), abs=0.03)


def test_a_language_model_that_integers_distort_is_run_in_floating_point(tiny_model, sentences):
    if not detect_hardware().int8:
        pytest.skip("this processor multiplies no integers")
    directory = tiny_model("gpt2", head="CausalLM", initializer_range=1.0)
    model = AutoModelForCausalLM.from_pretrained(directory)
    tokenizer = AutoTokenizer.from_pretrained(directory)
    rows = [torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(s)]]) for s in sentences]
    expected = [model(ids, labels=ids).loss.item() for ids in rows]
    unverified = scorers.PerplexityScorer(identify("perplexity", directory), detect_hardware())
    assert unverified.compute_check_values(list(zip(sentences))) != pytest.approx(
        expected, abs=0.05
    )
    assert np.log(score_perplexity(sentences, model=directory)) == pytest.approx(expected, abs=0.05)


def test_a_scorer_that_fails_in_every_precision_takes_the_stock_path():
    class Scorer:
        def __init__(self, hardware):
            self.error = 0 if hardware.use_stock else 0.01

        def compute_check_values(self, inputs):
            return np.full(len(inputs), self.error)

    scorer, hardware = build_verified_scorer("toxicity", Scorer, detect_hardware())
    assert (scorer.error, hardware.dtype, hardware.token_budget) == (0, torch.float32, 0)


def test_a_model_that_sees_the_next_token_gives_no_perplexity(tiny_model):
    with pytest.raises(PolarError, match="attends to later tokens"):
        score_perplexity(["no"], model=tiny_model("xlnet", head="CausalLM", **XLNET))


@pytest.mark.parametrize("kind", ["regression", "multi-label", "xlnet", "plain"])
def test_only_scores_that_version_1_got_wrong_are_computed_again(
    kind, tiny_model, regression_model, tmp_path
):
    model = {
        "regression": lambda: regression_model,
        "multi-label": lambda: tiny_model("distilbert", labels=HARMS),
        "xlnet": lambda: tiny_model("xlnet", labels=["neutral", "toxic"], **XLNET),
        "plain": lambda: tiny_model("distilbert", labels=["neutral", "toxic"]),
    }[kind]()
    key = digest("1", "toxicity", identify("toxicity", model).revision, "the tax")
    ScoreCache(tmp_path / "cache").write({key: np.array([0.123, 0])})
    expected = 0.123 if kind == "plain" else score_toxicity(["the tax"], model=model)[0]
    assert score_toxicity(["the tax"], model=model, cache=tmp_path / "cache")[0] == expected
