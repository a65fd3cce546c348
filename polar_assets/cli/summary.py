"""What ``polar run`` prints at its end, all of it read from the published warehouse."""

from duckdb import DuckDBPyConnection

from polar_assets.cli.printing import complain, print_table, say
from polar_assets.months import name_months
from polar_assets.querying import literal, open_warehouse
from polar_assets.study import Study
from polar_core.sources.audit import REASONS

SHOWN_COMMUNITIES = 5
SHOWN_WARNINGS = 8


def print_summary(study: Study, as_typed: str) -> None:
    with open_warehouse(study) as db:
        _audit(db)
        busiest = (
            "select community from polarization_scores group by all "
            "having sum(n_replies) > 0 order by sum(n_replies) desc, community"
        )
        communities = [name for (name,) in db.sql(busiest).fetchall()]
        for community in communities[:SHOWN_COMMUNITIES]:
            label = " (synthetic data)" if study.settings.synthetic else ""
            say(f"\n{community}{label}", "bold")
            _months(db, community)
            _findings(db, community)
        if len(communities) > SHOWN_COMMUNITIES:
            say(f"\nThe warehouse holds {len(communities) - SHOWN_COMMUNITIES:,} more communities.")
        _omissions(db)
        _problems(db)
    say(f"\nThe report is {study.report}. Next, try:")
    say(f'  polar sql {as_typed} "select community, question, answer from findings"')
    say(f"  polar ui {as_typed}")


def _audit(db: DuckDBPyConnection) -> None:
    rows = db.sql(
        "select reason, sum(n_records)::bigint as n from ingest_audit group by all "
        "order by n desc, reason"
    ).fetchall()
    say(f"\nWhat became of the {sum(n for _, n in rows):,} records", "bold")
    print_table(["reason", "records", "meaning"], ((r, n, REASONS[r].meaning) for r, n in rows))


def _months(db: DuckDBPyConnection, community: str) -> None:
    result = db.sql(f"""
        select strftime(month, '%Y-%m') as month, n_replies as replies, n_users as users, verdict,
            alignment, alignment_pooled as pooled,
            printf('%.2f to %.2f', alignment_pooled_low, alignment_pooled_high) as "95% interval",
            eigen_sign, frustration
        from polarization_scores
        where weights = 'continuous' and community = {literal(community)}
        order by month
    """)
    if rows := result.fetchall():
        print_table(result.columns, rows)
        say(
            "\nAlignment is how much more users agree inside their camp than across camps: 0 with "
            "no camps, 1 with perfect ones. It is blank unless the month itself shows two camps. "
            "Pooled takes the camps from the other months: read it with its interval.",
            "dim",
        )


def _findings(db: DuckDBPyConnection, community: str) -> None:
    query = f"select title, summary from findings where community = {literal(community)}"
    for title, summary in db.sql(f"{query} order by position").fetchall():
        say(f"\n{title}", "bold")
        say(summary)


def _omissions(db: DuckDBPyConnection) -> None:
    for reason, months, tables in db.sql("""
        with tables as (
            select reason, table_name, list(strftime(month, '%Y-%m') order by month) as months
            from unpublished_months group by all
        )
        select reason, months, list(table_name order by table_name) from tables
        group by all order by all
    """).fetchall():
        when = f" for {name_months(months)}" if months[0] else ""
        say(f"\nNot in the warehouse{when} ({reason}): {', '.join(tables)}.", "yellow")


def _problems(db: DuckDBPyConnection) -> None:
    problems = db.sql("""
        select blocking, check_name, message, list(strftime(month, '%Y-%m')) as months
        from check_results where not passed
        group by all order by blocking desc, check_name, message
    """).fetchall()
    shown: dict[str, int] = {}
    for blocking, name, message, months in problems:
        shown[name] = shown.get(name, 0) + 1
        when = f" in {name_months(months)}" if months[0] else ""
        if shown[name] == SHOWN_WARNINGS + 1:
            say(f"\nThe table check_results holds more from {name}.", "yellow")
        elif shown[name] <= SHOWN_WARNINGS and blocking:
            complain(f"\nThe blocking check {name} failed{when}. {message}")
        elif shown[name] <= SHOWN_WARNINGS:
            say(f"\nWarning from {name}{when}. {message}", "yellow")
