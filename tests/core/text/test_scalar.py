import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polar_core.errors import PolarError
from polar_core.text import scalar
from polar_core.text.lexicon import THEMES, Lexicon, load_lexicons, reference_lexicon
from polar_core.text.scalar import find_scalar_claims


def matches(texts, **terms):
    lexicon = Lexicon("test", {term.replace("_", " "): level for term, level in terms.items()})
    return find_scalar_claims(texts, [lexicon]).matches["test"]


def test_the_reference_lexicon_has_the_five_extreme_terms_of_the_paper():
    terms = reference_lexicon().terms
    extreme = {term for term, intensity in terms.items() if intensity > 0.9}
    assert extreme == {"absolutely", "completely", "horrendous", "perfect", "enraged"}
    assert (len(terms), terms["incredibly"], terms["anti-eu"]) == (53, 0.9, 0.7)


def test_each_themed_lexicon_has_about_100_terms_in_every_band():
    _, *themed = load_lexicons()
    assert tuple(lexicon.name for lexicon in themed) == THEMES
    for lexicon in themed:
        assert 90 <= len(lexicon.terms) <= 110
        assert np.histogram(list(lexicon.terms.values()), [0, 0.501, 0.701, 0.901, 1])[0].min() > 5


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("PERFECT!", 1),
        ("(perfect),perfect...perfect", 3),
        ("picture-perfect", 1),
        ("perfect\u00a0day", 1),
        ("imperfect perfectly perfect2 perfect_day perfecté perfect\u0301", 0),
        ("", 0),
    ],
)
def test_only_whole_words_match_in_any_case(text, count):
    assert matches([text], perfect=1.0).count().tolist() == [count]


def test_a_phrase_matches_within_a_post_but_not_across_posts_or_sentences():
    texts = ["very  bad", "so very", "bad very. Bad", "very"]
    assert matches(texts, very_bad=0.9).count().tolist() == [1, 0, 0, 0]


@given(
    st.lists(
        st.lists(
            st.sampled_from([*"., \n'", "very", "Very", "anti-eu", "anti", "ly", "bad", "é", "1"]),
            max_size=25,
        ).map("".join),
        max_size=8,
    )
)
def test_counts_and_intensities_equal_those_of_one_regular_expression_per_term(texts):
    lexicon = reference_lexicon()
    expected = [
        [
            level
            for term, level in lexicon.terms.items()
            for _ in re.findall(rf"\b{re.escape(term)}\b", text, re.IGNORECASE)
        ]
        for text in texts
    ]
    found = find_scalar_claims(texts, [lexicon]).matches["reference"]
    assert found.count().tolist() == [len(levels) for levels in expected]
    assert found.highest().tolist() == [max(levels, default=0) for levels in expected]
    assert found.total() == pytest.approx([sum(levels) for levels in expected])


def test_matches_keep_their_post_across_batches(monkeypatch):
    monkeypatch.setattr(scalar, "_BATCH", 2)
    assert matches(["bad", "", "", "", "bad bad"], bad=0.6).count().tolist() == [1, 0, 0, 0, 2]


def test_punctuation_alone_is_no_word():
    claims = find_scalar_claims(["Don't - it's well-known !", "", "  "], [])
    assert claims.n_words.tolist() == [3, 0, 0]


@pytest.mark.parametrize(
    "content",
    [
        "term,intensity\ndire,0.95\nno way,1\n",
        '\ufeffIntensity;Term;Note\r\n0.95; Dire ;x\r\n;;\r\n1;"No  way";\r\n0.95;dire;\r\n',
        "term\tintensity\ndire\t0.95\n\nno way\t1",
    ],
)
def test_a_lexicon_file_reads_alike_however_it_was_saved(tmp_path, content):
    path = tmp_path / "mine.csv"
    path.write_bytes(content.encode())
    assert load_lexicons([path])[-1] == Lexicon("mine", {"dire": 0.95, "no way": 1.0})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "columns term and intensity"),
        (b"word,score\ndire,1", "does not name both columns"),
        (b"term,intensity\n", "no terms"),
        (b"term,intensity\nok,0.2\n\ndire,95", "line 4: the intensity"),
        (b"term,intensity\ndire,nan", "line 2: the intensity"),
        (b"term,intensity\ndire", "line 2: the intensity"),
        (b"term,intensity\ndire,0,95", "line 2: more values than columns"),
        (b"term,intensity\n!,0.5", "line 2: the term needs"),
        (b"term,intensity\ndire,0.5\nDire,0.6", "line 3: 'dire' has two intensities"),
        (b"term,intensity\ntr\xe8s,0.5", "UTF-8"),
    ],
)
def test_a_bad_lexicon_file_is_named_with_its_fault(tmp_path, content, message):
    path = tmp_path / "mine.csv"
    path.write_bytes(content)
    with pytest.raises(PolarError, match=rf"mine\.csv.*{message}"):
        load_lexicons([path])


@pytest.mark.parametrize(
    ("name", "message"), [("absent.csv", "cannot read"), ("reference.csv", "already a lexicon")]
)
def test_a_missing_file_or_a_taken_name_is_an_error(tmp_path, name, message):
    with pytest.raises(PolarError, match=message):
        load_lexicons([tmp_path / name])
