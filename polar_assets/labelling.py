"""``polar stance sample``: random pairs of a study, for its user to label."""

from pathlib import Path

from polar_assets.escaping import write_csv
from polar_assets.files import replacing
from polar_assets.querying import open_warehouse
from polar_assets.study import Study
from polar_core.errors import PolarError

DRAW = """
    with drawn as (
        select community, comment_id, parent_id,
            md5(concat_ws('/', $seed, community, month, reply_order)) as lot
        from reply_pairs
        where len($names) = 0 or list_contains($names, lower(community))
        order by lot
        limit $size
    )
    select drawn.community, parent.body as body_parent, reply.body as body_child, '' as label
    from drawn
    join comments as reply using (community, comment_id)
    join comments as parent
        on parent.community = drawn.community and parent.comment_id = drawn.parent_id
    order by lot
"""


def write_sample(study: Study, out: Path, size: int, communities: list[str], seed: int) -> int:
    """Write the pairs as CSV, and say how many there were."""
    if out.exists():
        raise PolarError(f"{out} exists, and may hold labels. Choose another file.")
    names = [name.lower() for name in communities]
    with open_warehouse(study) as db:
        drawn = db.execute(DRAW, {"seed": seed, "names": names, "size": size}).df()
    if drawn.empty:
        raise PolarError(f"{study.folder} has no such reply pairs. See its tables with polar sql.")
    with replacing(out) as partial:
        write_csv(drawn, partial, encoding="utf-8-sig")  # or Excel misreads the accents
    return len(drawn)
