version: 2
sources:
  - name: lake
    tables:
      - name: ablation_results
        description: >-
          What removing the most extreme edges does to each score (the paper's Table 6 and Figure
          4). Empty where ablation_effects is. One row per community, target, feature and fraction.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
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
          - name: n_months
            data_type: bigint
            description: Months with at least one edge to remove.
          - name: baseline
            data_type: double
            description: Mean score before removal.
          - name: delta_targeted
            data_type: double
            description: Mean change when the highest-ranked edges are removed.
          - name: delta_targeted_se
            data_type: double
            description: Standard error of delta_targeted across months.
          - name: delta_random
            data_type: double
            description: Mean change when as many random edges are removed.
          - name: delta_random_se
            data_type: double
            description: Standard error of delta_random across months.
          - name: delta_matched
            data_type: double
            description: >-
              Mean change when as many random edges with like absolute weights are removed.
          - name: delta_matched_se
            data_type: double
            description: Standard error of delta_matched across months.
          - name: p_value
            data_type: double
            description: Paired t-test of targeted against random removal, as in the paper.
          - name: p_matched
            data_type: double
            description: Paired t-test of targeted against weight-matched removal.
          - name: p_adjusted
            data_type: double
            description: p_matched with Holm's correction for the community's rows.
          - name: note
            data_type: varchar
            description: Why a figure is missing, or NULL.
