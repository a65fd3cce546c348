"""Which exceptions the user can fix, and the short message that each one gets."""

import re

from polar_core.errors import PolarError

# The operating system's and SQLite's words. dbt and DuckDB pass the former on inside their own.
_DISK_FULL = re.compile(r"No space left on device|Disk quota exceeded|database or disk is full")
_STORAGE_MODULES = ("duckdb", "sqlite3")


def describe_error(error: BaseException) -> str | None:
    """The message for an error that the user can fix, or None for a fault in polar."""
    chain = _get_chain(error)
    for cause in chain:
        if match := _DISK_FULL.search(str(cause)):
            return (
                f"The disk is full ({match[0]}). Free some space and repeat the command: "
                "what was finished is kept."
            )
    if isinstance(error, PolarError | OSError) or _get_package(error) in _STORAGE_MODULES:
        return str(error)
    if _get_package(error) == "sqlalchemy":  # only Dagster's history uses it
        return (
            f"Dagster's history cannot be used ({chain[-1]}). Check the free disk space. If it is "
            "damaged, delete STUDY/.polar/dagster, which holds no result."
        )
    return None


def _get_package(error: BaseException) -> str:
    return type(error).__module__.lstrip("_").partition(".")[0]


def _get_chain(error: BaseException | None) -> list[BaseException]:
    """The exception and its causes. They can form a cycle, when a cause is raised again."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain
