# polar copies this project to STUDY/.polar/dbt and runs it there. Every path is relative to that
# directory, so a study can be moved and nothing is written inside the installed package. During a
# build, `lake` is a symbolic link to the study's lake.
name: polar
profile: polar

flags:
  send_anonymous_usage_stats: false
  use_colors: false

# The database lives for one build only, so the views on earlier models' files are made anew.
on-run-start:
  - "{{ register_upstream_external_models() }}"

sources:
  polar:
    lake:
      # Links to the parts that are fresh and passed their checks, and to one file with no rows.
      +meta:
        external_location: "read_parquet('publishable/{name}/*.parquet')"

models:
  polar:
    staging:
      +meta: {dagster: {group: ingest}}
    marts:
      +materialized: external
      +meta: {dagster: {group: marts}}
