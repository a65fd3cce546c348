import numpy as np
import pytest

from benchmarks import scenarios


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def brexit(data):
    return scenarios.brexit_replies(data)


@pytest.fixture
def disguise():
    """Shuffle the rows of a frame of replies, and rename its users as another key would."""

    def shuffled_and_renamed(replies):
        rng = np.random.default_rng(1)
        users = np.union1d(replies["author"], replies["parent_author"])
        alias = dict(zip(users, (f"u{k:05}" for k in rng.permutation(len(users))), strict=True))
        other = replies.sample(frac=1, random_state=rng)
        for end in "author", "parent_author":
            other[end] = other[end].map(alias)
        return other, alias

    return shuffled_and_renamed
