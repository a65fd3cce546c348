version: 2
sources:
  - name: lake
    tables:
      - name: feature_importances
        description: >-
          What the augmented random forest of the paper's design relies on. Empty where that design
          has too few months or no language feature. One row per community, target, weighting and
          predictor.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: target
            data_type: varchar
            description: >-
              The score that is forecast: eigen_sign, frustration or alignment_past.
          - name: weights
            data_type: varchar
            description: The edge weighting, continuous or discrete.
          - name: feature
            data_type: varchar
            description: >-
              The predictor, taken a month earlier: a column of language_features, or the target's
              own name.
          - name: importance
            data_type: double
            description: >-
              Impurity importance. It sums to 1 over a forest's predictors, and pure noise gets a
              share too.
