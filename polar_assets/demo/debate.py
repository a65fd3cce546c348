"""A seeded generator of a town forum's debate, put together from model-written phrases.

Before the split, whether a reply agrees is a coin toss. After it, users mostly agree inside their
camp and disagree across camps, and their tone hardens. The numbers of users and replies never
change, so volume explains none of it.
"""

import random
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from polar_assets.months import month_range

MONTHS = month_range("2021-01", "2022-12")
SPLIT = "2022-01"
COMMUNITY = "synthetic_town"
N_USERS, N_THREADS, N_REPLIES = 30, 6, 120
NEUTRAL_SHARE = 0.1
LOYALTY = 0.94
"""After the split, the chance that a reply takes the side that the two users' camps predict."""

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


def fabricate_debate(seed: int) -> Iterator[dict[str, Any]]:
    """The rows of a comment table."""
    rng = random.Random(seed)
    camps = {f"user{number:02}": number % 2 == 0 for number in range(N_USERS)}
    for month in MONTHS:
        yield from _month(rng, month, camps)


def _month(rng: random.Random, month: str, camps: dict[str, bool]) -> list[dict[str, Any]]:
    is_split = month >= SPLIT
    heat = rng.uniform(0.1, 0.2) if is_split else rng.uniform(0.02, 0.1)
    posts: list[dict[str, Any]] = []
    opinions: dict[str, tuple[str, bool]] = {}

    def post(author: str, parent: str | None, opinion: tuple[str, bool], body: str) -> None:
        time = datetime.fromisoformat(f"{month}-01") + timedelta(hours=3.5 * len(posts))
        name = f"{month}-{len(posts)}"
        opinions[name] = opinion
        posts.append(
            {
                "community": COMMUNITY,
                "id": name,
                "parent_id": parent,
                "author": author,
                "created_at": time.isoformat(),
                "body": body,
            }
        )

    for author in rng.sample(list(camps), N_THREADS):
        topic = rng.choice(PHRASES["topics"])
        in_favour = camps[author] if is_split else rng.random() < 0.5
        post(author, None, (topic, in_favour), _claim(rng, topic, in_favour, heat))
    writers = list(camps) * (N_REPLIES // N_USERS)
    rng.shuffle(writers)
    for author in writers:
        parent = rng.choice([p for p in posts[-3 * N_THREADS :] if p["author"] != author])
        topic, parent_in_favour = opinions[parent["id"]]
        if is_split:
            agrees = (camps[author] == camps[parent["author"]]) == (rng.random() < LOYALTY)
        else:
            agrees = rng.random() < 0.5
        in_favour = parent_in_favour == agrees
        if rng.random() < NEUTRAL_SHARE:
            body = rng.choice(PHRASES["questions"]).format(topic=topic)
        else:
            tone = "agreements" if agrees else "insults" if rng.random() < heat else "objections"
            body = f"{rng.choice(PHRASES[tone])} {_claim(rng, topic, in_favour, heat)}"
        post(author, parent["id"], (topic, in_favour), body)
    return posts


def _claim(rng: random.Random, topic: str, in_favour: bool, heat: float) -> str:
    degree = rng.choice(PHRASES["extreme_degrees" if rng.random() < heat else "degrees"])
    claim = rng.choice(PHRASES["claims_for" if in_favour else "claims_against"])
    sentence = claim.format(topic=topic, degree=degree, people=rng.choice(PHRASES["people"]))
    return sentence[0].upper() + sentence[1:]
