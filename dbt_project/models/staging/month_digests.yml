version: 2
models:
  - name: month_digests
    description: >
      A fingerprint of what each month's scoring reads, to tell which months are stale. One row per
      table and month that has rows.
    columns:
      - {name: table_name, data_type: varchar, description: Either comments or reply_pairs.}
      - {name: month, data_type: date, description: The first day of the month.}
      - name: n_rows
        data_type: bigint
        description: The month's rows. For comments, those that language features cover.
      - name: digest
        data_type: varchar
        description: >
          A hash of those rows that ignores their order. For comments it covers community,
          comment_id, body and parent_body, and for reply_pairs every column.
