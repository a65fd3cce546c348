"""What was read, what became of it, what the checks found, and what is left out."""

from collections.abc import Iterator

import pandas as pd

from polar_assets.months import name_months
from polar_assets.report import digits
from polar_assets.report.blocks import Block, Column, Table
from polar_assets.report.results import Results
from polar_core.sources.audit import REASONS

SHOWN_ROWS = 50
_MONTHS = "list(strftime(month, '%Y-%m')) filter (month is not null)"


def blocks(study: Results) -> Iterator[Block]:
    yield _audit(study)
    if len(study.unpublished):
        yield _left_out(study)
    yield _checks(study)
    yield Table(
        "input_files",
        "Input files",
        "The hash tells whether another copy of a file is the same.",
        study.rows("input_files"),
        [
            Column("File", digits.code, "source"),
            Column("Bytes", digits.count, "n_bytes"),
            Column("SHA-256", digits.code, "sha256"),
        ],
        folded=True,
        limit=SHOWN_ROWS,
    )


def problems(study: Results) -> pd.DataFrame:
    """Each failed check's messages with their months, those on the detailed communities first."""
    rows = study.query(f"""
        select check_name, blocking, message, {_MONTHS} as months
        from check_results where not passed group by all order by check_name, message
    """)
    is_detailed = rows["message"].str.startswith(tuple(f"{c.name}:" for c in study.detailed))
    return _name_months(rows).loc[(~is_detailed).sort_values(kind="stable").index]


def _name_months(rows: pd.DataFrame) -> pd.DataFrame:
    names = ["" if months is None else name_months(list(months)) for months in rows["months"]]
    return rows.assign(months=names)


def _audit(study: Results) -> Table:
    rows = study.query("""
        select reason, sum(n_records)::bigint as n_records from ingest_audit
        group by reason order by reason <> 'paired', n_records desc, reason
    """)
    total = rows["n_records"].sum()
    return Table(
        "ingest_audit",
        f"What became of the {total:,} records",
        "Every record that was read has exactly one reason, so the counts add up to the input. "
        "The warehouse's ingest_audit gives them for each file.",
        rows.assign(
            share=rows["n_records"] / total,
            meaning=[REASONS[reason].meaning for reason in rows["reason"]],
        ),
        [
            Column("Reason", digits.code, "reason"),
            Column("Records", digits.count, "n_records"),
            Column("Share", digits.percent, "share"),
            Column("Meaning", digits.text, "meaning"),
        ],
    )


def _left_out(study: Results) -> Table:
    rows = _name_months(
        study.query(f"""
            select table_name, reason, {_MONTHS} as months
            from unpublished_months group by all order by table_name, reason
        """)
    )
    rows["months"] = rows["months"].replace("", "Whole study")
    return Table(
        "left_out",
        "What the warehouse leaves out",
        "polar run computes what is missing or out of date. What failed a blocking check stays "
        "out until the cause is mended.",
        rows.groupby(["reason", "months"], as_index=False).agg(tables=("table_name", ", ".join)),
        [
            Column("Why", digits.label, "reason"),
            Column("Months", digits.text, "months"),
            Column("Tables", digits.text, "tables"),
        ],
    )


def _checks(study: Results) -> Table:
    passed = study.query("""
        select distinct check_name, blocking, 'Passed' as outcome
        from check_results where passed order by all
    """)
    failed = problems(study)
    failed["outcome"] = ["Failed" if blocking else "Warning" for blocking in failed["blocking"]]
    return Table(
        "checks",
        "Checks",
        "A failed check keeps what it rejects out of the warehouse. A warning does not.",
        pd.concat([passed, failed.sort_values("outcome", kind="stable")]),
        [
            Column("Check", digits.text, "check_name"),
            Column("Outcome", digits.text, "outcome"),
            Column("Months", digits.text, "months"),
            Column("Message", digits.text, "message"),
        ],
        folded=True,
        limit=SHOWN_ROWS,
    )
