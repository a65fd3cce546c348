version: 2
sources:
  - name: lake
    tables:
      - name: measure_agreement
        description: How far Eigen-Sign and frustration agree over the months. One row per community and weighting.
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: weights, data_type: varchar, description: "How edges are weighted: continuous (the mean weight of a pair's replies) or discrete (the sign of the sum of their most likely labels)."}
          - {name: n_months, data_type: bigint, description: Months with both scores.}
          - {name: pearson_r, data_type: double, description: The Pearson correlation of the two scores.}
          - {name: spearman_r, data_type: double, description: The Spearman correlation of the two scores.}
          - {name: excess_pearson_r, data_type: double, description: "The Pearson correlation after subtracting each score's mean under shuffled signs, which removes what volume alone gives."}
          - {name: eigen_sign_volume_r, data_type: double, description: The correlation of Eigen-Sign with the log of the number of replies.}
          - {name: frustration_volume_r, data_type: double, description: The correlation of frustration with the log of the number of replies.}
          - {name: note, data_type: varchar, description: Why the correlations are NULL.}
