"""Text from the inputs stays text in every output."""

import csv
import io
import unicodedata
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from polar_assets.cli import printing, results
from polar_assets.escaping import escape_control_characters, format_markdown, write_csv


@given(st.text(st.characters(max_codepoint=0x100) | st.characters(min_codepoint=0xD7F0)))
def test_escaped_text_has_no_control_character_and_is_valid_in_xml(text):
    escaped = escape_control_characters(text).replace("\r\n", "\n")
    assert {c for c in escaped if unicodedata.category(c) == "Cc"} <= {"\t", "\n"}
    element = ElementTree.Element("text")
    element.text = escaped
    assert (ElementTree.fromstring(ElementTree.tostring(element)).text or "") == escaped


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("=1+1", "'=1+1"),
        (" \t@SUM(A1)", "' \t@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("a\x1b[31m\x9b\rb", r"a\x1b[31m\x9b\rb"),
        ("two\r\nlines, 1+1 \N{GRINNING FACE}", "two\r\nlines, 1+1 \N{GRINNING FACE}"),
    ],
)
def test_every_csv_escapes_text_and_leaves_numbers(text, expected, finished, capsys):
    stream = io.StringIO(newline="")
    write_csv(pd.DataFrame({"t": [text], "n": [-1], "x": [-0.5]}), stream)
    results.sql(finished, f"select $${text}$$ as t, -1 as n, -0.5::double as x", csv=True)
    for output in (stream.getvalue(), capsys.readouterr().out):
        rows = list(csv.reader(io.StringIO(output, newline="")))
        assert rows == [["t", "n", "x"], [expected, "-1", "-0.5"]]


def test_no_control_character_reaches_the_terminal(finished, capsys):
    name = "bell\x07 red\x1b[31m c1\x9b"
    for show in (printing.say, printing.tell, printing.complain):
        show(name)
    printing.print_table(["community"], [[name]])
    results.sql(finished, f'select $${name}$$ as "{name}"')
    printed = "".join(capsys.readouterr())
    assert printed.count(r"c1\x9b") == 6
    assert not set(printed) & set("\x07\x1b\x9b")


def test_a_preview_in_the_ui_cannot_hold_an_image_or_html():
    name = "![x](https://example.org/x.png) <b>a|b</b>"
    html = MarkdownIt().enable("table").render(format_markdown(pd.DataFrame({"community": [name]})))
    assert [cell.text for cell in ElementTree.fromstring(html).iter("td")] == [name]
