import csv
import io
import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast
from typer.testing import CliRunner

from polar_assets.cli.stance import app
from polar_core.errors import PolarError
from polar_core.text.identity import identify
from polar_core.text.networks import fitting, training
from polar_core.text.networks.calibration import Calibration
from polar_core.text.networks.scorers import StanceScorer
from polar_core.text.networks.stance_network import verbalize
from polar_core.text.networks.training import train_stance
from polar_core.text.recipe import PRESETS, Recipe
from polar_core.text.stance import score_stance, seen_in_training

REPLIES = ["no that is wrong", "what time is it", "yes i agree"]


@pytest.fixture(scope="module")
def pairs():
    """Pairs whose label follows from the reply, each with a parent of its own."""
    generator = np.random.default_rng(0)
    labels = generator.integers(3, size=120)
    words = ["the", "tax", "vote", "good", "idea"]
    return pd.DataFrame(
        {
            "parent_body": [f"{' '.join(generator.choice(words, i % 5))} {i}" for i in range(120)],
            "body": np.array(REPLIES)[labels],
            "label": labels,
            "created_at": pd.NaT,
            "community": ["north", "south"] * 60,
            "agreement_fraction": np.nan,
        }
    )


@pytest.fixture(scope="module")
def recipe(tiny_model):
    base = str(tiny_model("bert", head=""))
    return Recipe(base=base, rank=4, epochs=4, batch_size=8, learning_rate=5e-3)


@pytest.fixture(scope="module")
def trained(pairs, recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    train_stance(pairs, folder, recipe)
    return folder


def same_weights(*folders):
    first, second = (load_file(folder / "adapter_model.safetensors") for folder in folders)
    return all(torch.equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize(
    ("model_type", "head", "kind"),
    [
        ("bert", "MaskedLM", "encoder"),
        ("distilbert", "", "encoder"),
        ("llama", "CausalLM", "causal"),
        ("gpt2", "CausalLM", "causal"),
    ],
)
def test_a_saved_adapter_scores_as_it_did_in_training(
    pairs, recipe, tiny_model, tmp_path, model_type, head, kind
):
    base = str(tiny_model(model_type, head=head))
    card = train_stance(pairs, tmp_path, replace(recipe, base=base, kind=kind, epochs=8))
    held_out = pairs[96:108]
    scores = score_stance(held_out.parent_body, held_out.body, model=tmp_path).to_numpy()[:, :3]
    assert (scores.argmax(1) == held_out.label).mean() == card["validation_accuracy"] == 1
    loss = -np.log(scores[range(12), held_out.label]).mean()
    assert loss == pytest.approx(card["validation_loss"], abs=0.02)


def test_an_interrupted_run_resumes_to_the_same_weights(pairs, recipe, trained, tmp_path):
    steps = []

    def stop(step, total):
        if step == 30:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_stance(pairs, tmp_path, recipe, progress=stop)
    with pytest.raises(PolarError, match="other pairs or settings"):
        train_stance(pairs, tmp_path, replace(recipe, seed=1))
    train_stance(pairs, tmp_path, recipe, progress=lambda step, total: steps.append(step))
    assert steps == list(range(26, 49))
    assert same_weights(tmp_path, trained)


def test_the_test_part_plays_no_role(pairs, recipe, trained, tmp_path):
    card = train_stance(pairs.assign(label=[*pairs.label[:108], *[1] * 12]), tmp_path, recipe)
    assert same_weights(tmp_path, trained)
    assert card == json.loads((trained / "stance.json").read_text())


def test_an_adapter_knows_the_pairs_that_it_was_trained_on(pairs, recipe, tmp_path):
    train_stance(pairs, tmp_path, replace(recipe, epochs=1), leave_out=["South"])
    seen = seen_in_training(pairs.parent_body, pairs.body.str.upper() + "!", tmp_path)
    assert np.flatnonzero(seen).tolist() == list(range(0, 96, 2))


def test_a_repeated_training_pair_is_not_validated_on(pairs, recipe, tmp_path):
    repeating = pairs.iloc[[*range(103), *range(5), *range(108, 120)]]
    assert train_stance(repeating, tmp_path, replace(recipe, epochs=1))["n_validation"] == 7
    seen = seen_in_training(pairs.parent_body, pairs.body, tmp_path, part="validation")
    assert np.flatnonzero(seen).tolist() == list(range(96, 103))


def test_further_training_starts_from_the_adapter_and_remembers_its_pairs(
    pairs, recipe, trained, tmp_path
):
    gentle = replace(recipe, base=str(trained), rank=64, epochs=1, learning_rate=1e-6)
    card = train_stance(pairs[60:], tmp_path, gentle)
    before, after = (load_file(f / "adapter_model.safetensors") for f in (trained, tmp_path))
    assert all(torch.allclose(before[name], after[name], atol=1e-3) for name in before)
    assert (card["base"], card["rank"], card["continues"]["epochs"]) == (recipe.base, 4, 4)
    seen = seen_in_training(pairs.parent_body, pairs.body, tmp_path)
    assert np.flatnonzero(seen).tolist() == list(range(108))
    seen = seen_in_training(pairs.parent_body, pairs.body, tmp_path, part="validation")
    assert np.flatnonzero(seen).tolist() == list(range(96, 114))
    with pytest.raises(PolarError, match="0 new ones"):
        train_stance(pairs[:90], tmp_path / "leak", gentle)
    with pytest.raises(PolarError, match="48 of the pairs to leave out"):
        train_stance(pairs, tmp_path / "leak", gentle, leave_out=["south"])


def test_further_training_that_does_harm_is_taken_halfway_back(
    pairs, recipe, trained, tmp_path, monkeypatch
):
    offered = {}

    def compete(network, weights, candidates, validation, state):
        offered.update(candidates)
        real(network, weights, candidates, validation, state)

    real = fitting._compete
    monkeypatch.setattr(fitting, "_compete", compete)
    wrong = pairs.assign(label=[*(pairs.label[:96] + 1) % 3, *pairs.label[96:]])
    further = replace(recipe, base=str(trained), epochs=1)

    def stop(step, total):
        raise KeyboardInterrupt

    monkeypatch.setattr(fitting, "_CHECKPOINT_STEPS", 1)
    with pytest.raises(KeyboardInterrupt):
        train_stance(wrong, tmp_path, further, progress=stop)
    assert train_stance(wrong, tmp_path, further)["weights"] == "halfway back"
    before, kept = (load_file(f / "adapter_model.safetensors") for f in (trained, tmp_path))
    for name, end in offered["epoch 1"].items():
        saved = name.replace(".modules_to_save", "").replace(".default", "")
        assert torch.allclose(kept[saved].float(), (before[saved] + end) / 2, atol=2e-3)


def test_a_teacher_tells_what_random_labels_cannot(pairs, recipe, trained, tmp_path):
    noise = pairs.assign(label=[*np.random.default_rng(1).integers(3, size=96), *pairs.label[96:]])
    alone = train_stance(noise, tmp_path / "alone", recipe)
    taught = train_stance(noise, tmp_path / "taught", replace(recipe, teacher=str(trained)))
    assert taught["validation_loss"] < 0.5 * alone["validation_loss"]


def test_with_the_whole_share_a_teacher_replaces_the_labels(pairs, recipe, trained, tmp_path):
    distil = replace(recipe, teacher=str(trained), teacher_share=1, epochs=1)
    wrong = pairs.assign(label=[*(pairs.label[:96] + 1) % 3, *pairs.label[96:]])
    train_stance(pairs, tmp_path / "right", distil)
    train_stance(wrong, tmp_path / "wrong", distil)
    assert same_weights(tmp_path / "right", tmp_path / "wrong")


def test_a_swapped_pair_gets_the_teachers_view_of_it_and_no_label(
    pairs, recipe, trained, tmp_path, monkeypatch
):
    learnt = []

    def fit(network, weights, train, *rest):
        learnt.append(train)
        return fitting.fit(network, weights, train, *rest)

    monkeypatch.setattr(training, "fit", fit)
    swapping, asked = replace(recipe, teacher=str(trained), swap=True, epochs=1), []
    card = train_stance(pairs, tmp_path, swapping, teacher_progress=lambda *at: asked.append(at))
    assert (asked[0][0] < 192, asked[-1]) == (True, (192, 192))
    (train,), early = learnt, pairs[:96]
    texts = [[row.ids[span.start : span.stop] for span in row.spans] for row in train.rows]
    assert texts[96:] == [pair[::-1] for pair in texts[:96]]
    forth, back = (
        score_stance(*order, model=trained).to_numpy()[:, :3]
        for order in ((early.parent_body, early.body), (early.body, early.parent_body))
    )
    expected = np.concatenate([(forth + np.eye(3)[early.label]) / 2, back])
    assert train.targets.numpy() == pytest.approx(expected, abs=0.01)
    assert (card["n_train"], card["teacher_share"]) == (96, 0.5)
    assert not seen_in_training(early.body, early.parent_body, tmp_path).any()


@pytest.mark.parametrize("setting", [{"swap": True}, {"teacher_share": 0.5}])
def test_a_teachers_settings_need_a_teacher(setting):
    with pytest.raises(PolarError, match=f"{next(iter(setting))} needs a teacher"):
        Recipe(**setting)


@pytest.mark.parametrize("share", [0, -0.5, 1.5, float("nan")])
def test_a_teachers_share_must_be_a_share(share):
    with pytest.raises(PolarError, match="teacher_share must be above 0 and at most 1"):
        Recipe(teacher_share=share)


def test_the_lowest_layers_stay_frozen(pairs, recipe, tmp_path):
    train_stance(pairs, tmp_path, replace(recipe, epochs=1, frozen_share=0.5))
    names = " ".join(load_file(tmp_path / "adapter_model.safetensors"))
    assert "layer.1." in names and "layer.0." not in names


def test_a_finished_adapter_is_never_overwritten(pairs, recipe, trained):
    with pytest.raises(PolarError, match="not empty"):
        train_stance(pairs, trained, recipe)


def test_too_few_pairs_are_an_error(pairs, recipe, tmp_path):
    with pytest.raises(PolarError, match="Too few"):
        train_stance(pairs[:10], tmp_path, recipe)


def drawn(n, seed):
    """True logits, and labels drawn from them."""
    generator = torch.Generator().manual_seed(seed)
    logits = torch.randn(n, 3, generator=generator).double()
    labels = torch.multinomial(logits.softmax(1), 1, generator=generator)[:, 0]
    return logits, torch.eye(3).double()[labels]


def test_calibration_undoes_a_planted_temperature_and_lean():
    (logits, targets), lean = drawn(20_000, seed=0), torch.tensor([0.6, -0.1, -0.5])
    found = Calibration.fit(2.5 * (logits + lean), targets)
    assert found.temperature == pytest.approx(2.5, rel=0.05)
    assert found.offsets == pytest.approx((-lean).tolist(), abs=0.04)


@pytest.mark.parametrize("seed", range(10))
def test_a_dozen_pairs_cannot_tilt_a_calibrated_model(seed):
    assert np.abs(Calibration.fit(*drawn(12, seed)).offsets).max() < 0.25


def test_scores_follow_the_offsets_in_the_card(pairs, trained, tmp_path):
    card = json.loads((trained / "stance.json").read_text())
    card["offsets"][2] += 1
    leaning = shutil.copytree(trained, tmp_path / "leaning")
    (leaning / "stance.json").write_text(json.dumps(card))
    before, after = (score_stance(["Tax it."], ["no"], model=m).iloc[0] for m in (trained, leaning))
    odds = [scores.p_agree / scores.p_disagree for scores in (before, after)]
    assert odds[1] / odds[0] == pytest.approx(np.e)


def test_label_words_that_split_are_told_apart_by_their_first_own_token():
    pieces = ["?", "▁", "##dis", "##agree", "##neu", "##tral"]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    backend = Tokenizer(models.WordPiece(vocabulary, unk_token="?"))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    template, label_ids = verbalize(PreTrainedTokenizerFast(tokenizer_object=backend), 99)
    assert [pieces[index] for index in label_ids] == ["##dis", "##neu", "##agree"]
    assert pieces[template.gaps[-1][-1]] == "▁"


def test_the_papers_recipe_trains_a_real_language_model(pairs, tmp_path):
    base = "HuggingFaceTB/SmolLM2-135M-Instruct"
    train_stance(pairs[:30], tmp_path, replace(PRESETS["paper"], base=base, epochs=1))
    weights = load_file(tmp_path / "adapter_model.safetensors")
    moved = {name.split(".")[-3] for name in weights if "lora_B" in name and weights[name].any()}
    assert moved == {f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")}
    alone = score_stance(["Tax it."], ["No."], model=tmp_path)
    padded = score_stance(["Tax it."] * 2, ["No.", "Well, " * 60], model=tmp_path)
    assert padded.iloc[0].tolist() == pytest.approx(alone.iloc[0].tolist(), abs=0.03)


def test_the_commands_train_and_then_evaluate_on_unseen_pairs(pairs, recipe, fp32, tmp_path):
    table, out = str(tmp_path / "pairs.csv"), str(tmp_path / "adapter")
    columns = {"parent_body": "body_parent", "body": "body_child", "label": "label"}
    pairs[list(columns)].rename(columns=columns).to_csv(table, index=False)

    def run(*arguments):
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    options = "--learning-rate", "0.005", "--epochs", "6", "--max-tokens", "64"
    for alone in ("--teacher-share=1", "--swap"):
        with pytest.raises(PolarError, match="needs a teacher"):
            run("train", table, "--out", out, alone)
    assert "96 pairs" in run("train", table, "--out", out, "--base", recipe.base, *options)
    assert StanceScorer(identify("stance", out), fp32).network.template.max_tokens == 64
    for part in ("all", "validation"):  # either has a tenth: all less the training and validation
        figures = run("evaluate", table, "--model", out, "--part", part, "--csv")
        first = next(csv.DictReader(io.StringIO(figures)))
        assert (first["n_pairs"], first["metric"], first["estimate"]) == ("12", "accuracy", "1.0")
    assert "macro_f1" in run("evaluate", table, "--model", out, "--part", "test")
