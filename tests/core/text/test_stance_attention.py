from pathlib import Path

import pandas as pd
import pytest
import yaml
from safetensors.torch import load_file, save_file

from polar_core.text.attention import stance_attention
from polar_core.text.weight import LABELS

TABLE = Path(__file__).parents[3] / "dbt_project" / "models" / "lake" / "stance_attention.yml"


def test_even_attention_gives_each_token_its_share(tiny_model):
    folder = tiny_model("bert", labels=LABELS)
    weights = load_file(folder / "model.safetensors")
    save_file({k: v * ("query" not in k) for k, v in weights.items()}, folder / "model.safetensors")
    parents = [f"stupid vote {number}" for number in range(10)]
    replies = ["you absolutely idiot stupidly"] * 10  # with three special tokens, ten in all
    table = stance_attention(parents, replies, model=folder).set_index("word_group")
    assert table.n_tokens.to_dict() == {"toxic": 20, "scalar": 10, "control": 0}
    assert table.attention[:2].tolist() == pytest.approx([0.1, 0.1], abs=1e-3)
    assert table.relative_attention[:2].tolist() == pytest.approx([1, 1])
    assert pd.isna(table.attention["control"])
    assert table.note.notna().tolist() == [False, False, True]


def test_the_sample_follows_the_seed_and_not_the_order(tiny_model, sentences):
    options = {"model": tiny_model("bert", labels=LABELS)}
    parents = [f"{'tax ' * (number % 17)}{number}" for number in range(360)]
    replies = sentences * 60
    table = stance_attention(parents, replies, **options)
    assert table.equals(stance_attention(parents[::-1], replies[::-1], **options))
    assert (
        table.attention != stance_attention(parents, replies, seed=1, **options).attention
    ).all()
    assert table.attention.between(table.attention_low, table.attention_high, "neither").all()


def test_no_pairs_give_the_declared_columns_and_no_figure():
    declared = yaml.safe_load(TABLE.read_text())["sources"][0]["tables"][0]["columns"]
    table = stance_attention([], [])
    assert ["community", *table.columns] == [column["name"] for column in declared]
    assert table.attention.isna().all()
