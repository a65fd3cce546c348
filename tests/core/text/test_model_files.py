import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from polar_core.errors import PolarError
from polar_core.text.identity import identify, model_folder
from polar_core.text.perplexity import score_perplexity
from polar_core.text.stance import score_stance
from polar_core.text.toxicity import score_toxicity

REFUSALS = {
    "gated": (403, "GatedRepo", "Accept its terms"),
    "missing": (404, "RepoNotFound", "no such model"),
    "private": (401, "RepoNotFound", "hf auth login"),
    "renamed": (404, "RevisionNotFound", "no revision"),
    "broken": (400, "", "cannot be downloaded"),
}


@pytest.fixture
def hub():
    """A hub on loopback that refuses every request, in the way that the model's name says."""

    class Refuse(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            found = (refusal for name, refusal in REFUSALS.items() if name in self.path)
            status, code, _ = next(found, REFUSALS["broken"])
            self.send_response(status)
            self.send_header("X-Error-Code", code)
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def run_with(hub, script):
    settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": "0"}
    settings |= {"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1", "no_proxy": "127.0.0.1"}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)


def test_each_refusal_says_how_to_get_the_model(hub):
    result = run_with(
        hub,
        "from polar_core.errors import PolarError; from polar_core.text.identity import identify\n"
        f"for name in {list(REFUSALS)}:\n"
        "    try: identify('stance', f'someone/{name}')\n"
        "    except PolarError as error: print(error)",
    )
    for line, (name, refusal) in zip(result.stdout.splitlines(), REFUSALS.items(), strict=True):
        assert f"someone/{name}" in line
        assert refusal[2] in line


def test_a_downloaded_model_scores_silently_without_the_hub(hub):
    model_folder(identify("perplexity"))
    result = run_with(hub, "from polar_core.text.perplexity import *; score_perplexity(['Hi'])")
    assert (result.returncode, result.stdout, result.stderr, hub.paths) == (0, "", "", [])


@pytest.mark.parametrize("has_listing", [True, False])
def test_a_half_filled_cache_is_completed(tmp_path, has_listing):
    snapshot = model_folder(identify("perplexity"))
    repository = snapshot.parents[1]
    copy = shutil.copytree(repository, tmp_path / repository.name, symlinks=True)
    for name in ("tokenizer.json", "merges.txt", "config.json"):
        link = copy / snapshot.relative_to(repository) / name
        link.resolve().unlink()
        link.unlink()
    if not has_listing:
        shutil.rmtree(copy / "trees")
    script = "from polar_core.text.identity import *; print(model_folder(identify('perplexity')))"
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path)}
    completed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert completed.startswith(str(copy))
    assert sorted(os.listdir(completed.strip())) == sorted(os.listdir(snapshot))  # noqa: PTH208


def test_a_hub_name_is_pinned_to_a_commit():
    model = identify("perplexity", "distilbert/distilgpt2")
    assert model_folder(model).name == model.revision
    assert identify("perplexity", model.source) == model


def test_a_missing_or_empty_folder_is_named(tmp_path):
    with pytest.raises(PolarError, match="no such folder"):
        identify("stance", str(tmp_path / "absent"))
    with pytest.raises(PolarError, match="no weights"):
        identify("stance", tmp_path)


def test_a_folder_that_changed_since_it_was_pinned_is_refused(tiny_model):
    folder = tiny_model("bert")
    model = identify("toxicity", folder)
    (folder / "config.json").write_text("{}")
    with pytest.raises(PolarError, match="has changed"):
        model_folder(model)


def test_code_in_a_model_folder_is_not_run(tiny_model, tmp_path):
    folder = tiny_model("bert", labels=["toxic"])
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "custom-kind", "auto_map": {"AutoConfig": "custom.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(PolarError, match="never runs"):
        score_toxicity(["no"], model=folder)
    assert not (tmp_path / "ran").exists()


def test_a_model_without_its_head_is_refused(tiny_model):
    with pytest.raises(PolarError, match="not trained for this task"):
        score_toxicity(["no"], model=tiny_model("bert", head="", labels=["toxic"]))


def test_a_model_without_its_tokenizer_is_refused(tiny_model):
    folder = tiny_model("bert", labels=["toxic"])
    for path in folder.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(PolarError, match="tokenizer"):
        score_toxicity(["no"], model=folder)


def test_cut_off_weights_are_named(tiny_model):
    folder = tiny_model("bert", labels=["toxic"])
    os.truncate(folder / "model.safetensors", 5_000)
    with pytest.raises(PolarError, match="cannot be loaded"):
        score_toxicity(["no"], model=folder)


def test_outputs_are_never_guessed(tiny_model):
    folder = tiny_model("bert", labels=["LABEL_0", "LABEL_1", "LABEL_2"])
    with pytest.raises(PolarError, match="id2label"):
        score_toxicity(["no"], model=folder)
    with pytest.raises(PolarError, match="id2label"):
        score_stance(["yes"], ["no"], model=folder)


def test_a_masked_language_model_gives_no_perplexity(tiny_model):
    with pytest.raises(PolarError, match="causal"):
        score_perplexity(["no"], model=tiny_model("bert", head="MaskedLM"))


def test_a_folder_is_never_mistaken_for_the_shipped_adapter_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "polar-stance").mkdir()
    assert identify("stance").source == "polar-stance"
    with pytest.raises(PolarError, match="both polar's adapter and a folder"):
        identify("stance", "polar-stance")


def test_an_entailment_model_is_no_stance_model(tiny_model):
    folder = tiny_model("bert", labels=["ENTAILMENT", "NEUTRAL", "CONTRADICTION"])
    with pytest.raises(PolarError, match="judges entailment"):
        score_stance(["yes"], ["no"], model=folder)
