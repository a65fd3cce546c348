"""What a platform writes in place of a user is not speech."""

import pytest

REDACT = "*This post was mass deleted and anonymized with [Redact](https://example.org/home)*"


@pytest.mark.parametrize(
    ("body", "has_text"),
    [
        ("[ Removed by Reddit ]", False),
        ("[ Removed by Reddit in response to a copyright notice. ]", False),
        (
            "[ Removed by reddit on account of violating the [content policy](/help/policy). ]",
            False,
        ),
        (r"\[removed by moderator\]", False),
        ("[unavailable]", False),
        (f"spoon tall river\n\n {REDACT}", False),
        (f"{REDACT}\n\nspoon tall river", False),
        ("spoon tall river -- mass edited with redact.dev", False),
        ("spoon tall river ` this message was mass deleted/edited with redact.dev `", False),
        ("[ Removed by Reddit ] is all that I can see", True),
        ("[Removed by mods] is their answer to everything [sigh]", True),
        ("[removed the word tax, as you asked]", True),
        (f"> {REDACT}\n\nWhy do people do this?", True),
    ],
)
def test_a_removal_notice_is_no_text(body, has_text, tmp_path, write, read, post):
    (row,) = read(write(tmp_path / "c.jsonl", [post("a", body=body)]))
    assert (row["body"], row["has_text"]) == (body, has_text)


@pytest.mark.parametrize(
    ("title", "selftext", "expected"),
    [
        ("[ Removed by Reddit ]", "[ Removed by Reddit for a [rule](/help). ]", None),
        ("[deleted by user]", "", None),
        ("[ Removed by moderator ]", "Tea or coffee?", "Tea or coffee?"),
        ("Tea?", "[ Removed by Reddit in response to a copyright notice. ]", "Tea?"),
    ],
)
def test_a_submission_keeps_what_was_not_removed(title, selftext, expected, tmp_path, write, read):
    record = {"id": "s", "author": "ann", "created_utc": 1584185405}
    (row,) = read(write(tmp_path / "s.jsonl", [record | {"title": title, "selftext": selftext}]))
    assert (row["body"] if row["has_text"] else None) == expected


def test_a_subreddits_moderation_account_is_a_bot_on_either_side_of_a_pair(tmp_path, write, read):
    pair = {"body": "No", "parent_body": "Yes", "created_at": "2024-01-01"}
    pairs = [
        pair | {"author": "Town-ModTeam", "parent_author": "modteam_critic"},
        pair | {"author": "ann", "parent_author": "town-modteam"},
    ]
    rows = read(write(tmp_path / "p.csv", pairs))
    assert {row["author"]: row["is_bot"] for row in rows} == {
        **dict.fromkeys(["Town-ModTeam", "town-modteam"], True),
        **dict.fromkeys(["modteam_critic", "ann"], False),
    }
