import multiprocessing
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import pytest

from polar_core.errors import PolarError
from polar_core.text import scoring
from polar_core.text.networks.scorers import ToxicityScorer
from polar_core.text.scoring import estimate_seconds, score_posts
from polar_core.text.stance import score_stance
from polar_core.text.toxicity import score_toxicity
from polar_core.text.weight import LABELS


@pytest.fixture(scope="module")
def model(tiny_model):
    return tiny_model("bert", labels=["toxic"])


@pytest.fixture
def scored(model, monkeypatch):
    """Every input that reaches the toxicity model once it is loaded."""
    score_toxicity(["load"], model=model)
    inputs, score = [], ToxicityScorer.score

    def record(self, chunk):
        inputs.extend(text for (text,) in chunk)
        return score(self, chunk)

    monkeypatch.setattr(ToxicityScorer, "score", record)
    return inputs


def test_texts_that_clean_alike_are_scored_once(model, scored):
    done = []
    scores = score_toxicity(
        ["the *tax*", None, "the  tax", "no"], model=model, progress=done.append
    )
    assert sorted(scored) == ["no", "the tax"]
    assert scores[0] == scores[2] != scores[3]
    assert sum(done) == 4


def test_a_post_without_words_has_no_score(model):
    assert np.isnan(score_toxicity(["", " \n", None, np.nan, "https://a.org"], model=model)).all()


def test_no_texts_give_empty_results():
    assert score_toxicity([]).shape == (0,)
    assert score_stance([], []).columns.tolist() == ["p_disagree", "p_neutral", "p_agree", "weight"]


def test_a_reply_without_words_is_neutral():
    assert score_stance(["Tax it."], ["https://a.org"]).to_numpy().tolist() == [[0, 1, 0, 0]]


def test_misshapen_arguments_are_errors():
    with pytest.raises(PolarError, match="2 parents for 1 texts"):
        score_stance(["a", "b"], ["c"])
    with pytest.raises(PolarError, match="list"):
        score_toxicity("one post")


def test_a_result_has_the_row_labels_of_its_texts(model, tiny_model, sentences):
    stance = tiny_model("bert", labels=LABELS)
    posts = pd.DataFrame({"parent": sentences[:3], "reply": sentences[3:]}, index=[7, 2, 0])
    expected = score_stance(sentences[:3], sentences[3:], model=stance)["weight"].tolist()
    for parents, replies in [
        (posts["parent"], posts["reply"]),
        (posts["parent"], sentences[3:]),
        (posts["parent"].reset_index(drop=True), posts["reply"]),
    ]:
        assert (
            posts.join(score_stance(parents, replies, model=stance))["weight"].tolist() == expected
        )
    assert score_posts("toxicity", posts["reply"], model=model).index.tolist() == [7, 2, 0]
    with pytest.raises(PolarError, match="Got a DataFrame"):
        score_toxicity(posts[["reply"]], model=model)


def test_posts_are_cut_at_512_tokens_and_say_so(model):
    table = score_posts("toxicity", ["tax " * 510, "tax " * 510 + "idiot " * 9_000], model=model)
    assert table.truncated.tolist() == [False, True]
    assert table.score[0] == table.score[1]


def test_the_order_of_texts_changes_no_score(model, sentences):
    backwards = score_toxicity(sentences[::-1], model=model)
    assert score_toxicity(sentences, model=model).tolist() == backwards[::-1].tolist()


def test_a_cached_text_is_not_scored_again_nor_stored(model, sentences, scored, tmp_path):
    cache = tmp_path / "scores.sqlite"
    first = score_toxicity(sentences[:4], model=model, cache=cache)
    assert score_toxicity(sentences, model=model, cache=cache)[:4].tolist() == first.tolist()
    assert sorted(scored) == sorted(sentences)
    assert b"idiot" not in cache.read_bytes()


def test_the_cache_follows_the_weights_and_not_the_folder(model, tiny_model, scored, tmp_path):
    options = {"model": shutil.copytree(model, tmp_path / "copy"), "cache": tmp_path / "cache"}
    first = score_toxicity(["the tax"], model=model, cache=options["cache"])
    assert score_toxicity(["the tax"], **options) == first
    assert len(scored) == 1
    other = tiny_model("bert", labels=["toxic"], seed=1)
    shutil.copytree(other, options["model"], dirs_exist_ok=True)
    assert score_toxicity(["the tax"], **options) != first


def test_the_cache_tells_pairs_apart_by_both_texts(tiny_model, tmp_path):
    options = {"model": tiny_model("bert", labels=LABELS), "cache": tmp_path / "cache"}
    pairs = [("the tax", "is good"), ("the", "tax is good"), ("the vote", "is good")]
    assert len({score_stance([p], [r], **options).weight[0] for p, r in pairs}) == 3


def test_an_interrupted_run_keeps_its_chunks(model, sentences, scored, tmp_path, monkeypatch):
    def interrupt(done):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(scoring, "_CHUNK_CHARACTERS", 50)
    with pytest.raises(KeyboardInterrupt):
        score_toxicity(sentences, model=model, cache=tmp_path / "cache", progress=interrupt)
    assert 0 < len(scored) < len(sentences)
    score_toxicity(sentences, model=model, cache=tmp_path / "cache")
    assert sorted(scored) == sorted(sentences)


def test_a_damaged_cache_is_named(model, tmp_path):
    (tmp_path / "cache").write_text("not a database" * 99)
    with pytest.raises(PolarError, match="delete it"):
        score_toxicity(["no"], model=model, cache=tmp_path / "cache")


def test_a_cached_call_loads_no_torch(model, tmp_path):
    options = {"model": str(model), "cache": str(tmp_path / "cache")}
    score_toxicity(["no"], **options)
    script = (
        "import sys; from polar_core.text import attention, perplexity, stance, toxicity;"
        f"assert toxicity.score_toxicity(['no'], **{options})[0] > 0;"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_another_process_gives_the_same_scores(model, sentences, scored, monkeypatch):
    monkeypatch.setattr(scoring, "_CHUNK_CHARACTERS", 50)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        remote = score_toxicity(sentences, model=model, executor=pool)
    assert not scored
    assert remote == pytest.approx(score_toxicity(sentences, model=model), abs=1e-6)


def test_the_estimate_scales_the_sample_and_skips_cached_texts(model, tmp_path, monkeypatch):
    options = {"model": model, "cache": tmp_path / "cache"}
    score_toxicity(["no"], **options)
    assert estimate_seconds("toxicity", ["no"], 100, **options) == 0
    clock = iter([10, 13])
    monkeypatch.setattr(scoring, "perf_counter", lambda: next(clock))
    assert estimate_seconds("toxicity", ["no", "yes"], 100, **options) == 150
