# Studies hold private research data.
telemetry:
  enabled: false

nux:
  enabled: false

# Steps log through Dagster's event log, so their standard output needs no watcher processes.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# A study's lock lets one run write at a time. This only bounds how many wait for it.
concurrency:
  runs:
    max_concurrent_runs: 3
