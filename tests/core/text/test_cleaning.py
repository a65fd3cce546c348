import pytest
from hypothesis import given
from hypothesis import strategies as st

from polar_core.text.cleaning import clean


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Fish &amp; chips &lt;3", "Fish & chips <3"),
        ("&amp;#x200B;\n\nHello", "Hello"),
        ("AT&T and R&D; fine", "AT&T and R&D; fine"),
        ("See https://example.org/a_(b)?c=1 and www.example.org now", "See and now"),
        ("[the article](https://example.org/a_(b)) says so", "the article says so"),
        ("<https://example.org>", ""),
        ("*so* **very** ***bad*** ~~good~~ _really_", "so very bad good really"),
        ("**bold with *italics* inside**", "bold with italics inside"),
        ("2 * 3 * 4 and snake_case_name", "2 * 3 * 4 and snake_case_name"),
        ("f*ck this sh*t", "f*ck this sh*t"),
        (r"1\. a \*star\*", "1. a *star*"),
        (">!He dies!< at the end", "He dies at the end"),
        ("nul\x00 and lone\ud83d", "nul and lone"),
        ("5 > 3, obviously", "5 > 3, obviously"),
        ("![gif](giphy|abc123|downsized)", ""),
        ("No way![img](emote|t5_2th52|4271)![img](emote|t5_2th52|4272)", "No way"),
        ('Look: ![my chart](https://example.org/a.png "title") there', "Look: there"),
        ("[![badge](https://example.org/a.png)](https://example.org)", ""),
        ("> Taxes are theft\n\n![gif](giphy|abc123)", ""),
        ("Wrong![Read this](https://example.org)", "Wrong!Read this"),
    ],
)
def test_markup_goes_and_words_stay(written, expected):
    assert clean(written) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("mark", [">", "&gt;", " > ", ">>"])
def test_quoted_lines_go(mark, newline):
    lines = [f"{mark}You idiots", "Calm down.", f"{mark}Never", "Please."]
    assert clean(newline.join(lines)) == "Calm down. Please."


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("> the deal is awful No, it is fine.", "No, it is fine."),
        (">The deal is awful. Wrong. >nobody wants it I do.", "Wrong. I do."),
        ("Hm. &gt; nobody *wants* it Says who?", "Hm. Says who?"),
        ("> The minister said so. Did she?", "The minister said so. Did she?"),
        ("> the deal is awful", "the deal is awful"),
        ("the deal is awful, I agree", "the deal is awful, I agree"),
        ("Tea > the rest", "Tea > the rest"),
    ],
)
def test_a_run_on_quote_ends_where_it_stops_repeating_the_parent(reply, expected):
    assert clean(reply, parent="Frankly the deal is awful, and nobody wants it.") == expected


def test_quoted_lines_that_are_the_whole_post_stay():
    assert clean("> be me\n> vote") == "be me vote"


@pytest.mark.parametrize(
    "unit",
    ["[", "(", "[a](", "[a]((", "*", "*a ", " *a", "_a ", "~~a", ">", "> a b ", "\\", ">!", "&#9"],
)
def test_long_runs_of_markup_are_cleaned_without_backtracking(unit):
    # A quadratic pattern would take hours on a megabyte.
    text = unit * (1_000_000 // len(unit))
    assert clean(f"{text} end", parent=text[:40_000]).endswith("end")


@given(st.text(st.sampled_from("ab >*_[]()&;\\\n\t\x00é")), st.none() | st.text())
def test_the_result_is_one_trimmed_line(text, parent):
    cleaned = clean(text, parent)
    assert cleaned == " ".join(cleaned.split())
    assert "\x00" not in cleaned


@given(st.lists(st.sampled_from(["tax", "is", "bad"]), min_size=1))
def test_a_reply_that_only_quotes_is_never_emptied(words):
    assert clean("> " + " ".join(words), parent=" ".join(words)) == " ".join(words)
