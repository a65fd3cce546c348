version: 2
sources:
  - name: lake
    tables:
      - name: pooled_alignment
        description: "Monthly alignment with camps borrowed from other months. One row per community, month with replies, and weighting."
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: month, data_type: date, description: The first day of the UTC month.}
          - {name: weights, data_type: varchar, description: "How edges are weighted: continuous (the mean weight of a pair's replies) or discrete (the sign of the sum of their most likely labels)."}
          - {name: alignment_pooled, data_type: double, description: "The month's alignment with camps found from all other months, significant or not. NULL unless the study as a whole has two camps."}
          - {name: alignment_pooled_low, data_type: double, description: The lower end of the 95% interval of alignment_pooled.}
          - {name: alignment_pooled_high, data_type: double, description: The upper end of the 95% interval of alignment_pooled.}
          - {name: alignment_pooled_se, data_type: double, description: The standard error of alignment_pooled.}
          - {name: alignment_past, data_type: double, description: The month's alignment with camps found from earlier months only. NULL until those months show two camps. No later month changes it.}
          - {name: alignment_past_low, data_type: double, description: The lower end of the 95% interval of alignment_past.}
          - {name: alignment_past_high, data_type: double, description: The upper end of the 95% interval of alignment_past.}
          - {name: alignment_past_se, data_type: double, description: The standard error of alignment_past.}
          - {name: pooled_note, data_type: varchar, description: Why alignment_pooled is NULL.}
