"""From a file of labelled comments to the warehouse, with no language model.

Usage: many_comments.py [N_COMMENTS ...], by default one million and ten million.

The comments are synthetic: one community over 24 months, a user for every 50 comments with
heavy-tailed activity, threads of 50 posts, about 130 characters a post, and two camps.
"""

import sys
import tempfile
from pathlib import Path

import duckdb
from timed_command import polar, print_costs

COMMENTS = """
create macro writer(i) as floor({n} / 50 * pow(hash(i, 'user') % 1000003 / 1000003, 3))::int;
copy (
    select
        i as id,
        if(i % 50 = 0, null, i - 1 - (hash(i, 'parent') % greatest(i % 50, 1))::int) as parent_id,
        'user' || writer(i) as author,
        1577836800 + i * 63158399 // {n} as created_utc,
        md5(i::text) || repeat(' some words of a comment', 1 + i % 7) as body,
        case
            when hash(i, 'neutral') % 4 = 0 then 1
            when ((writer(i) - writer(parent_id)) % 2 = 0) = (hash(i, 'noise') % 5 > 0) then 2
            else 0
        end as label
    from range({n}) as numbers(i)
) to '{path}'
"""


def main(sizes: list[int]) -> None:
    costs = {}
    for n in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            path, study = Path(scratch, "comments.csv"), Path(scratch, "study")
            with duckdb.connect() as db:
                db.execute(COMMENTS.format(n=n, path=path))
            settings = ["--set", "stance.source=labels", "--set", "language.features=[]"]
            costs[f"`polar init`, {n:,} comments"] = polar("init", study, path, *settings)
            costs[f"`polar run`, {n:,} comments"] = polar("run", study)
            print(f"{n:,}: report of {(study / 'report.html').stat().st_size / 1e6:.1f} MB")
    print_costs(costs)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1_000_000, 10_000_000])
