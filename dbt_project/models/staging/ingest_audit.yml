version: 2
models:
  - name: ingest_audit
    description: >
      What became of the records read. Each has exactly one reason, so the counts add up to the
      input. One row per source file and reason.
    columns:
      - {name: source, data_type: varchar, description: The input file.}
      - name: reason
        data_type: varchar
        description: Either paired, or why the records are not in reply_pairs.
      - {name: n_records, data_type: bigint, description: How many records.}
