"""Reading a mixed .zst dump, against the usual zstandard and json.loads loop.

    python benchmarks/dump_reading.py [COMMENTS]

The dump is generated once into the temporary directory. It has five million comments unless told
otherwise, about 1.1 kB each, with the fields of a 2020 Pushshift dump, from 2,000 subreddits. The
usual loop only parses and counts. polar also checks, pseudonymises and writes Parquet.
"""

import io
import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import zstandard

from polar_core.sources.options import ReadOptions
from polar_core.sources.reading import read_source

WANTED = "Brexit"  # about 1% of the comments
CHUNK = 50_000
WINDOW_LOG = 27  # what `zstd --long` uses. The decoder holds a window, so its size adds to memory

RECORD = (
    '{"all_awardings":[],"associated_award":null,"author":"user_%(author)x",'
    '"author_created_utc":%(joined)d,"author_flair_background_color":null,'
    '"author_flair_css_class":null,"author_flair_richtext":[],"author_flair_template_id":null,'
    '"author_flair_text":null,"author_flair_text_color":null,"author_flair_type":"text",'
    '"author_fullname":"t2_%(author)x","author_patreon_flair":false,"author_premium":false,'
    '"awarders":[],"body":"%(body)s","can_gild":true,"can_mod_post":false,"collapsed":false,'
    '"collapsed_because_crowd_control":null,"collapsed_reason":null,"controversiality":0,'
    '"created_utc":%(time)d,"distinguished":null,"edited":false,"gilded":0,"gildings":{},'
    '"id":"f%(id)06x","is_submitter":false,"link_id":"t3_e%(thread)05x","locked":false,'
    '"no_follow":true,"parent_id":"%(parent)s",'
    '"permalink":"/r/%(subreddit)s/comments/e%(thread)05x/a_title/f%(id)06x/","quarantined":false,'
    '"removal_reason":null,"retrieved_on":%(retrieved)d,"score":%(score)d,"send_replies":true,'
    '"stickied":false,"subreddit":"%(subreddit)s","subreddit_id":"t5_%(community)x",'
    '"subreddit_name_prefixed":"r/%(subreddit)s","subreddit_type":"public",'
    '"total_awards_received":0}\n'
)


def write_dump(path: Path, n_comments: int) -> None:
    """Write a year of comments, 70% of which answer an earlier one in their subreddit."""
    rng = np.random.default_rng(0)
    letters = list("eeetttaaooiinnsshhrrdlcumwfgypbvk")
    vocabulary = np.array(["".join(rng.choice(letters, rng.integers(2, 9))) for _ in range(20_000)])
    names = [WANTED if rank == 11 else f"forum{rank}" for rank in range(2000)]
    share = 1 / np.arange(1, len(names) + 1)
    latest: dict[int, int] = {}
    parameters = zstandard.ZstdCompressionParameters.from_level(3, window_log=WINDOW_LOG)
    with zstandard.open(path, "wb", zstandard.ZstdCompressor(compression_params=parameters)) as out:
        for start in range(0, n_comments, CHUNK):
            size = min(CHUNK, n_comments - start)
            ends = np.cumsum(1 + rng.lognormal(3, 1, size).astype(int)).tolist()
            words = vocabulary[rng.zipf(1.2, ends[-1]) % len(vocabulary)].tolist()
            communities = rng.choice(len(names), size, p=share / share.sum()).tolist()
            authors = rng.integers(0, 1 + n_comments // 10, size).tolist()
            lines = []
            for i, (community, author) in enumerate(zip(communities, authors, strict=True)):
                number = start + i
                thread = number // 20_000 * len(names) + community
                answers = number % 10 < 7 and community in latest
                created = 1_577_836_800 + number * 31_536_000 // n_comments
                fields = {
                    "id": number,
                    "parent": f"t1_f{latest[community]:06x}" if answers else f"t3_e{thread:05x}",
                    "thread": thread,
                    "author": author,
                    "joined": 1_300_000_000 + author * 401,
                    "body": " ".join(words[ends[i - 1] if i else 0 : ends[i]]),
                    "time": created,
                    "retrieved": created + 9_000_000,
                    "score": author % 17,
                    "subreddit": names[community],
                    "community": community,
                }
                lines.append(RECORD % fields)
                latest[community] = number
            out.write("".join(lines).encode())


def cached_dump(n_comments: int) -> Path:
    """The generated dump of this size, written if it is not there yet."""
    path = Path(tempfile.gettempdir()) / "polar-benchmarks" / f"RC_{n_comments}.zst"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write_dump(path.with_suffix(".part"), n_comments)
        path.with_suffix(".part").rename(path)
    return path


def usual_loop(path: Path) -> int:
    with path.open("rb") as file:
        reader = zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(file)
        lines = io.TextIOWrapper(reader, encoding="utf-8")
        return sum(json.loads(line)["subreddit"] == WANTED for line in lines)


def polar(path: Path, *communities: str) -> int:
    options = ReadOptions(communities=communities, key=b"benchmark")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "raw.parquet"
        summary = read_source(path, out, name=path.name, community="", options=options)
    return summary.communities[WANTED].n_records


def measure(reader, *arguments) -> tuple[int, float, float, float]:
    """The reader's count, wall and CPU seconds, and the process's peak memory in MB."""
    wall, cpu = time.perf_counter(), time.process_time()
    count = reader(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return count, time.perf_counter() - wall, time.process_time() - cpu, megabytes


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    n_comments = int(sys.argv[1]) if len(sys.argv) > 1 else 5_000_000
    path = in_fresh_process(cached_dump, n_comments)
    usual = in_fresh_process(measure, usual_loop, path)
    results = {
        "zstandard and json.loads": usual,
        "polar, one subreddit": in_fresh_process(measure, polar, path, WANTED),
        "polar, every record": in_fresh_process(measure, polar, path),
    }
    print(f"{n_comments:,} comments, {usual[0]:,} of them in the wanted subreddit\n")
    print("| Reader | Seconds | CPU seconds | Records a second | Speed-up | Peak memory, MB |")
    print("|---|---|---|---|---|---|")
    for name, (count, wall, cpu, megabytes) in results.items():
        assert count == usual[0], f"{name} found {count} comments"
        print(
            f"| {name} | {wall:.1f} | {cpu:.1f} | {n_comments / wall:,.0f} "
            f"| {usual[1] / wall:.1f}× | {megabytes:,.0f} |"
        )


if __name__ == "__main__":
    main()
