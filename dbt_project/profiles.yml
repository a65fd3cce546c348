polar:
  target: study
  outputs:
    study:
      type: duckdb
      path: build.duckdb
      external_root: lake/marts
      threads: 1
      config_options:
        autoinstall_known_extensions: false
      settings:
        TimeZone: UTC
        memory_limit: 2GB
