import io

import pandas as pd

from tests.assets.studies import MONTHS, N_REPLIES, polar, posts


def draw(study, out, *options):
    polar("stance", "sample", study, "--out", out, *options)
    return pd.read_csv(out)


def test_a_sample_holds_true_pairs_and_nothing_that_could_sway_a_label(finished, tmp_path):
    whole = draw(finished, tmp_path / "all.csv", "--size", 1_000, "--community", "TOWN")
    bodies = {post["id"]: post["body"] for month in MONTHS for post in posts(month)}
    replies = [post for month in MONTHS for post in posts(month) if post["parent_id"]]
    assert list(whole) == ["community", "body_parent", "body_child", "label"]
    assert len(whole) == len(MONTHS) * N_REPLIES
    assert sorted(zip(whole.body_parent, whole.body_child, strict=True)) == sorted(
        (bodies[post["parent_id"]], post["body"]) for post in replies
    )
    assert whole.label.isna().all()


def test_the_seed_decides_the_draw(finished, tmp_path):
    first, again, other = (
        draw(finished, tmp_path / f"{n}.csv", "--size", 20, "--seed", seed)
        for n, seed in enumerate([0, 0, 1])
    )
    assert len(first) == 20
    assert first.equals(again)
    assert len(first.merge(other, on=["body_parent", "body_child"])) < 10


def test_an_unknown_community_gives_no_file(finished, tmp_path):
    out = tmp_path / "none.csv"
    done = polar("stance", "sample", finished, "--out", out, "--community", "city", status=1)
    assert "no such reply pairs" in done.stderr
    assert not out.exists()


def test_a_partly_labelled_sample_is_read_back_and_never_overwritten(finished, tmp_path):
    out = tmp_path / "sample.csv"
    draw(finished, out, "--size", 12)
    header, *rows = out.read_bytes().splitlines()
    labelled = b"\n".join([header, *(row + b"Neutral" for row in rows[:9]), *rows[9:]])
    out.write_bytes(labelled)
    assert "may hold labels" in polar("stance", "sample", finished, "--out", out, status=1).stderr
    assert out.read_bytes() == labelled
    figures = pd.read_csv(io.StringIO(polar("stance", "evaluate", out, "--csv").stdout))
    assert set(figures.n_pairs) == {9}
