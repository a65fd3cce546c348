"""The Dagster UI in a real browser, on a new study."""

from urllib.parse import quote

import psutil

from tests.assets.browsing import browser_page, graphql, serving, wait_until
from tests.assets.studies import MONTHS, months_in, posts, write_table


def launch(page, path, button, months):
    page.goto(path)
    page.get_by_role("button", name=button).click()
    page.get_by_placeholder("ex: 2020").fill(months)
    page.keyboard.press("Enter")
    with page.expect_response(lambda response: "op=Launch" in response.url):
        page.get_by_role("button", name="Launch").click()
    page.goto("about:blank")  # a live page would compete with the run for the processor


def settles_on(study, address, table, months):
    """Whether nothing is running, and the warehouse and the report hold these months."""
    runs = graphql(address, "{ runsOrError { ... on Runs { results { status } } } }")
    statuses = {run["status"] for run in runs["runsOrError"]["results"]}
    assert "FAILURE" not in statuses
    report, warehouse = study / "report.html", study / "warehouse.duckdb"
    return (
        statuses == {"SUCCESS"}
        and report.exists()
        and report.stat().st_mtime >= warehouse.stat().st_mtime
        and months_in(study, table) == months
    )


def test_a_month_a_backfill_and_a_new_file_each_reach_the_warehouse(unrun):
    with serving(unrun) as (address, server), browser_page(address) as page:
        processes = psutil.Process(server.pid).children(recursive=True)
        sockets = [s for process in processes for s in process.net_connections("tcp")]
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

        launch(page, "/locations/polar/jobs/whole_study", "Materialize all", "2020-01-01")
        wait_until(lambda: settles_on(unrun, address, "polarization_scores", MONTHS[:1]))

        # Only monthly assets are backfilled here, so publishing them is up to the sensor.
        selection = "/asset-groups~" + quote('key:"stance_edges" or key:"polarization_scores"')
        launch(page, selection, "Materialize all", "[2020-02-01...2020-03-01]")
        wait_until(lambda: settles_on(unrun, address, "polarization_scores", MONTHS))
        assert months_in(unrun, "language_features") == MONTHS[:1]
        assert "450" in (unrun / "report.html").read_text()

        page.goto("/assets/polarization_scores?view=partitions")
        page.get_by_text("Materialized (3)").wait_for()
        page.get_by_role("tab", name="Checks").click()
        page.get_by_text("Succeeded").nth(1).wait_for()
        page.goto("/assets/polarization_scores?view=overview")
        page.get_by_role("button", name="Plots").click()
        page.locator("canvas").nth(3).wait_for()
        page.get_by_text("alignment (town)").scroll_into_view_if_needed()
        page.screenshot(path=unrun / "plots.png")
        axis = "partitionKeyConnection(limit: 2, ascending: false) { results }"
        plotted = graphql(
            address, f'{{ assetNodes(assetKeys: [{{path: ["user_camps"]}}]) {{ {axis} }} }}'
        )
        assert "['2020-03-01', '2020-02-01']" in str(plotted)

        page.goto("/locations/polar/sensors/new_files")
        write_table(unrun / "in" / "2020-04.csv", posts("2020-04"))
        with page.expect_response(lambda response: "op=StartSensor" in response.url):
            page.locator("label:has(input[type=checkbox])").first.click()
        page.goto("about:blank")
        wait_until(lambda: settles_on(unrun, address, "language_features", [*MONTHS, "2020-04"]))
        partitions = '{ assetNodes(assetKeys: [{path: ["stance_edges"]}]) { partitionKeys } }'
        wait_until(lambda: "2020-04-01" in str(graphql(address, partitions)))
    wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in processes), 90)
