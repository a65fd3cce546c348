"""The ``fetch`` command."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from polar_assets.cli.printing import console, say, tell
from polar_assets.months import parse_range, shift
from polar_core.errors import PolarError


def fetch(
    subreddit: Annotated[str, Argument(help="The subreddit's name.")],
    first: Annotated[str, Option("--from", metavar="YYYY-MM", help="The first month.")],
    last: Annotated[str, Option("--to", metavar="YYYY-MM", help="The last month, included.")],
    out: Annotated[
        Path,
        Option(metavar="FILE", help="JSON Lines. End it in .zst, .gz, .bz2 or .xz to pack it."),
    ],
    base_url: Annotated[
        str, Option(envvar="POLAR_ARCTIC_SHIFT_URL", metavar="URL", help="The API's address.")
    ] = "https://arctic-shift.photon-reddit.com",
) -> None:
    """Download a subreddit's submissions and comments from Arctic Shift. Repeat it to resume."""
    import httpx
    from rich.progress import Progress as Bars

    from polar_core.sources.arctic_shift import ArcticShift
    from polar_core.sources.download import Progress, download

    name = re.fullmatch(r"(?:/?r/)?([\w.:-]+)/?", subreddit, re.ASCII)
    if not name:
        raise PolarError(f"{subreddit!r} is not the name of a subreddit.")
    if not re.fullmatch(r"https?://[\w.\[\]:@-]*?[\w\]](:\d+)?(/\S*)?", base_url):
        raise PolarError(f"The base URL {base_url!r} is not an http:// or https:// address.")
    months = parse_range(f"{first}..{last}")
    start, end = _unix_time(months[0]), _unix_time(shift(months[-1], 1))

    tell(f"Fetching r/{name[1]}. For a very large subreddit, please use the dumps instead.")
    headers = {"User-Agent": "polar-discourse"}
    with (
        httpx.Client(base_url=base_url, headers=headers, timeout=60, follow_redirects=True) as http,
        Bars(console=console(stderr=True)) as bars,
    ):
        tasks = {kind: bars.add_task(kind, total=end - start) for kind in ("posts", "comments")}

        def show(progress: Progress) -> None:
            for kind, task in tasks.items():
                done = progress.cursors[kind].second - start
                bars.update(task, completed=done, description=f"{progress.counts[kind]:,} {kind}")

        result = download(ArcticShift(http, name[1]), start, end, out, show)
        show(result)
    for second in result.crowded:
        when = f"{datetime.fromtimestamp(second, UTC):%Y-%m-%d %H:%M:%S} UTC"
        say(f"Warning: {when} has more records than the API can list. Some may be missing.")
    say(f"{out}: {result.counts['posts']:,} submissions, {result.counts['comments']:,} comments.")
    say(f"It holds real author names, so keep it private. Next: polar init STUDY {out}")


def _unix_time(month: str) -> int:
    return int(datetime.strptime(month, "%Y-%m").replace(tzinfo=UTC).timestamp())
