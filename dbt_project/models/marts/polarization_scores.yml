version: 2
models:
  - name: polarization_scores
    description: >
      How divided each community was in each month. A month with no edge keeps its rows, with NULL
      scores. One row per community, month and edge weighting.
    config:
      meta:
        extends: [polarization_scores, pooled_alignment]
    data_tests:
      - unique:
          name: one_score_row_per_month
          arguments: {column_name: "(community, month, weights)"}
