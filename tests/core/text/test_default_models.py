"""The real default models, on the fast path, against plain fp32 transformers."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch
from peft import PeftConfig, PeftModel
from sklearn.metrics import f1_score
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from polar_core.text.cleaning import clean
from polar_core.text.evaluation import stance_metrics
from polar_core.text.identity import OWN_ADAPTERS, identify, model_folder
from polar_core.text.networks.stance_network import read_card
from polar_core.text.perplexity import score_perplexity
from polar_core.text.recipe import PRESETS, Recipe
from polar_core.text.stance import score_stance, seen_in_training
from polar_core.text.toxicity import score_toxicity

POSTS = [
    "No.",
    "Thanks, that was a helpful explanation of the fishing quotas.",
    "You are a stupid idiot, and everyone here hates you.",
    "What a load of rubbish. Only a fool would vote for this.",
    "Damn, that is a silly plan.",
    "Exactly! I have been saying this for years 👍",
    "The committee met on Tuesday, and it rejected the amendment by a wide margin. " * 4,
]


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def plain(kind, task):
    folder = model_folder(identify(task))
    return kind.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)


def test_toxicity_is_the_sigmoid_of_the_toxic_output():
    model, tokenizer = plain(AutoModelForSequenceClassification, "toxicity")
    logits = [model(**tokenizer(post, return_tensors="pt")).logits[0, 0] for post in POSTS]
    assert score_toxicity(POSTS) == pytest.approx(torch.stack(logits).sigmoid().numpy(), abs=0.02)


def test_perplexity_scores_every_token_after_the_start_token():
    model, tokenizer = plain(AutoModelForCausalLM, "perplexity")
    rows = [torch.tensor([[50256, *tokenizer.encode(clean(post))]]) for post in POSTS]
    losses = [model(ids, labels=ids).loss.item() for ids in rows]
    assert np.log(score_perplexity(POSTS)) == pytest.approx(losses, abs=0.05)


@pytest.mark.parametrize("name", OWN_ADAPTERS)
def test_stance_is_what_peft_makes_of_the_adapter(name):
    folder = model_folder(identify("stance", name))
    config = PeftConfig.from_pretrained(str(folder))
    base = model_folder(identify("stance", f"{config.base_model_name_or_path}@{config.revision}"))
    model = AutoModelForSequenceClassification.from_pretrained(base, dtype=torch.float32)
    model, tokenizer = PeftModel.from_pretrained(model, folder), AutoTokenizer.from_pretrained(base)
    card = json.loads((folder / "stance.json").read_text())
    columns = [model.config.label2id[n] for n in ("contradiction", "neutral", "entailment")]
    offsets = torch.tensor(card.get("offsets", 0))
    parent = "We should leave the single market."
    found = score_stance([parent] * len(POSTS), POSTS, model=name)
    for post, weight in zip(POSTS, found.weight, strict=True):
        logits = model(**tokenizer(parent, post.strip(), return_tensors="pt")).logits[0, columns]
        contradiction, neutral, entailment = (logits / card["temperature"] + offsets).softmax(0)
        expected = float((entailment - contradiction) * (1 - neutral))
        assert weight == pytest.approx(expected, abs=0.03)
    assert found.iloc[:, :3].sum(axis=1).tolist() == pytest.approx([1] * len(POSTS), abs=1e-12)


def test_a_pair_scores_alike_alone_and_among_empty_and_huge_ones():
    parents, replies = ["", "word " * 8_000, *POSTS], ["Yes.", "no " * 13_000, *POSTS[::-1]]
    together = score_stance(parents, replies).to_numpy()
    alone = [score_stance([p], [r]).to_numpy()[0] for p, r in zip(parents, replies, strict=True)]
    assert together == pytest.approx(np.array(alone), abs=0.01)


def recipe_of(card):
    plain = Recipe(frozen_share=0, head_scale=1)
    return replace(plain, **{key: card[key] for key in asdict(plain) if key in card})


def test_the_shipped_adapters_were_trained_as_the_model_card_says():
    default, fast = (read_card(folder) for folder in OWN_ADAPTERS.values())
    second, taught = default["continues"], Recipe(teacher="large", teacher_share=1, epochs=1)
    assert recipe_of(second["continues"]) == Recipe(max_tokens=160)
    assert recipe_of(second) == replace(taught, seed=1)
    assert recipe_of(default) == replace(taught, swap=True, seed=2)
    assert recipe_of(fast) == PRESETS["fast"]


def test_the_fast_adapter_keeps_the_revision_that_its_cached_scores_bear():
    assert identify("stance", "polar-stance-fast").revision.startswith("c90f85475341f809")


def test_the_shipped_adapters_are_small():
    assert (
        sum(f.stat().st_size for folder in OWN_ADAPTERS.values() for f in folder.iterdir()) < 15e6
    )


@pytest.mark.parametrize("part", ["train", "validation"])
@pytest.mark.parametrize("name", OWN_ADAPTERS)
def test_a_shipped_adapter_lists_the_pairs_that_made_it(reddit, name, part):
    seen = seen_in_training(reddit.parent_body, reddit.body, name, part=part)
    assert seen.tolist() == (reddit.part == part).tolist()


def test_the_shipped_adapter_reaches_its_figures_on_the_latest_pairs(reddit):
    test = reddit[reddit.part == "test"]
    labels = test.label.to_numpy(int)
    scores = score_stance(test.parent_body, test.body).to_numpy()[:, :3]
    assert f1_score(labels, scores.argmax(1), average="macro") >= 0.70
    assert (scores.argmax(1) == labels)[test.agreement_fraction == 1].mean() >= 0.82
    assert stance_metrics(labels, scores).estimate["calibration_error"] <= 0.05
