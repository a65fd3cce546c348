version: 2
sources:
  - name: lake
    tables:
      - name: study_info
        description: How the warehouse was made. One row per version, model and setting.
        columns:
          - {name: kind, data_type: varchar, description: "`study`, `version`, `model` or `setting`."}
          - {name: name, data_type: varchar, description: "The fact, package, model role or dotted setting."}
          - {name: value, data_type: varchar, description: "Its value. A model is `name@revision`, and a setting is JSON."}
      - name: input_files
        description: What was read. One row per input file or corpus folder.
        columns:
          - {name: source, data_type: varchar, description: "The file's name, as in `ingest_audit`."}
          - {name: sha256, data_type: varchar, description: The hash of its bytes.}
          - {name: n_bytes, data_type: bigint, description: Its size.}
      - name: check_results
        description: The outcome of the asset checks. One row per check and problem, or one for a check that passed.
        columns:
          - {name: check_name, data_type: varchar, description: The check.}
          - {name: asset, data_type: varchar, description: The asset that it examines.}
          - {name: blocking, data_type: boolean, description: Whether a failure keeps data out of the warehouse. Other checks only warn.}
          - {name: passed, data_type: boolean, description: Whether the check found nothing wrong.}
          - {name: month, data_type: date, description: The month with the problem. NULL for a pass or a problem of the whole study.}
          - {name: message, data_type: varchar, description: "What is wrong, and what would help."}
      - name: unpublished_months
        description: What the warehouse leaves out. Empty when the study is complete. One row per table and month.
        columns:
          - {name: table_name, data_type: varchar, description: The table that lacks the month.}
          - {name: month, data_type: date, description: The month. NULL for a table that is computed over the whole study.}
          - {name: reason, data_type: varchar, description: "`missing` (never computed), `stale` (its inputs or settings changed, or its file is damaged) or `failed_check` (it, or something it is made from, failed a blocking check)."}
