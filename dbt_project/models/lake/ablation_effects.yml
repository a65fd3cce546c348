version: 2
sources:
  - name: lake
    tables:
      - name: ablation_effects
        description: >-
          Monthly changes behind ablation_results. Empty without toxicity and scalar scores. One row
          per community, month, target, feature and fraction at which at least one edge is removed.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: month
            data_type: date
            description: First day of the UTC month.
          - name: target
            data_type: varchar
            description: >-
              The score, on continuous weights: eigen_sign or frustration.
          - name: feature
            data_type: varchar
            description: >-
              What ranks the user pairs: toxicity or scalar_intensity, the highest among a pair's
              replies.
          - name: fraction
            data_type: double
            description: Share of the ranked user pairs that is removed.
          - name: n_removed
            data_type: bigint
            description: Edges removed.
          - name: baseline
            data_type: double
            description: The score before removal.
          - name: delta_targeted
            data_type: double
            description: Change in the score when the highest-ranked edges are removed.
          - name: delta_random
            data_type: double
            description: Mean change over 20 random removals of as many edges.
          - name: delta_matched
            data_type: double
            description: >-
              Mean change over 20 random removals of as many edges with like absolute weights.
