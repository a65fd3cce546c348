from pathlib import Path

import pandas as pd
import pytest
import yaml

LAKE = Path(__file__).parents[3] / "dbt_project" / "models" / "lake"


@pytest.fixture
def declared():
    """The columns of a table's YAML file, less those that the assets add."""

    def columns(table, added=("community",)):
        (source,) = yaml.safe_load((LAKE / f"{table}.yml").read_text())["sources"]
        return [c["name"] for c in source["tables"][0]["columns"] if c["name"] not in added]

    return columns


@pytest.fixture
def scored_month():
    """Replies and their posts' scores, from rows of (author, parent, weight, toxicity, scalar)."""

    def build(rows, month="2020-01"):
        columns = ["author", "parent_author", "weight", "toxicity", "scalar_intensity"]
        table = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(columns[2:], float))
        table = table.assign(
            month=pd.Timestamp(month),
            reply_order=range(len(table)),
            comment_id=[f"c{i}" for i in range(len(table))],
            p_agree=(1 + table.weight) / 2,
            p_neutral=0.0,
            p_disagree=(1 - table.weight) / 2,
        )
        return table.drop(columns=columns[3:]), table[["comment_id", *columns[3:]]]

    return build
