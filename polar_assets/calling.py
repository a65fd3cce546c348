"""Calling a step's function on loaded rows, one community at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from polar_assets.lake import MonthlyFrames
from polar_assets.step import Asset, Check, Step


def _calls(step: Step, rows: dict[str, Any]) -> Iterator[tuple[str | None, dict[str, Any]]]:
    if not step.by_community:
        yield None, rows
        return
    frames = {
        table: frame
        for table, frame in rows.items()
        if isinstance(frame, pd.DataFrame) and "community" in frame
    }
    positions = {table: frame.groupby("community").indices for table, frame in frames.items()}

    def select(table: str, community: str) -> pd.DataFrame | MonthlyFrames:
        if isinstance(rows[table], MonthlyFrames):
            return replace(rows[table], community=community)
        if table not in frames:  # a table that all communities share
            return rows[table]
        own = positions[table].get(community, [])
        if len(own) == len(frames[table]):  # saves a copy of a large table
            return frames[table]
        return frames[table].iloc[own].reset_index(drop=True)

    for community in sorted(positions[step.inputs[0]]):
        yield community, {table: select(table, community) for table in rows}


def compute(
    asset: Asset, part: str, rows: dict[str, Any], arguments: dict[str, Any]
) -> dict[str, pd.DataFrame]:
    """One part of each of the asset's tables, with the community and month filled in."""
    pieces: dict[str, list[pd.DataFrame]] = {table: [] for table in asset.tables}
    for community, own in _calls(asset, rows):
        result = asset.function(**own, **arguments)
        keys: dict[str, Any] = {} if community is None else {"community": community}
        if asset.monthly:
            keys["month"] = pd.Timestamp(part)
        for table, frame in zip(asset.tables, result if asset.also else [result], strict=True):
            if not frame.empty:
                pieces[table].append(frame.assign(**keys))
    return {
        table: pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
        for table, frames in pieces.items()
    }


def find_problems(check: Check, rows: dict[str, Any], arguments: dict[str, Any]) -> list[str]:
    return [
        problem if community is None else f"{community}: {problem}"
        for community, own in _calls(check, rows)
        for problem in check.function(**own, **arguments)
    ]
