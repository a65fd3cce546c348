version: 2
sources:
  - name: settings
    tables:
      - name: selection
        description: The settings that decide which replies a study keeps. One row.
        config:
          meta:
            external_location: >-
              read_json('lake/selection.json',
              columns = struct_pack(first_month := 'date', last_month := 'date',
              first_valid_month := 'date', last_valid_month := 'date', stance_source := 'varchar'))
        columns:
          - {name: first_month, data_type: date, description: The first month. NULL follows the data.}
          - {name: last_month, data_type: date, description: The last month. NULL follows the data.}
          - {name: first_valid_month, data_type: date, description: An earlier time is impossible.}
          - {name: last_valid_month, data_type: date, description: A time in a later month is impossible.}
          - {name: stance_source, data_type: varchar, description: Either model or labels.}
