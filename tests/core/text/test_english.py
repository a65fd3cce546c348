import json
import math

import pytest

from polar_core.text.english import non_english_share

SLANG = [
    "nah mate ur so wrong on this one",
    "bruh fr fr no cap lowkey bussin",
    "omg yasss queen slay periodt",
    "aye dinnae ken whit yer oan aboot pal",
    "LOL WTF THIS IS SO DUMB LMAOOO",
    "hodl gme to da moon apes stronk",
    "lmao gg ez no re noob git gud",
]
FOREIGN = [
    "Das halte ich für einen großen Fehler.",
    "Dat is echt niet waar, lees het artikel.",
    "No estoy de acuerdo contigo, amigo.",
    "Je ne suis pas du tout convaincu.",
    "Я с этим совершенно не согласен",
    "我完全不同意你的看法",
    "Hindi ako sang-ayon sa sinabi mo",
]


def test_slang_is_english():
    assert non_english_share(SLANG) == 0


@pytest.mark.parametrize("post", FOREIGN)
def test_other_languages_are_not(post):
    assert non_english_share([post]) == 1


def test_posts_too_short_to_tell_leave_the_denominator():
    unreadable = ["ok", "lol", "😂" * 30, "12345 " * 9, "https://example.org/" + "x" * 30, None]
    assert math.isnan(non_english_share(unreadable))
    assert non_english_share([*unreadable, FOREIGN[0], *SLANG[:3]]) == 0.25


def test_a_sample_finds_the_share_whatever_the_order():
    posts = SLANG * 210 + FOREIGN * 90
    assert (
        non_english_share(posts) == non_english_share(posts[::-1]) == pytest.approx(0.3, abs=0.06)
    )


def test_a_real_english_community_is_not_flagged(data):
    with (data / "convokit" / "utterances.jsonl").open(encoding="utf-8") as lines:
        assert non_english_share(json.loads(line)["text"] for line in lines) < 0.02
