version: 2
sources:
  - name: lake
    tables:
      - name: forecast_results
        description: >-
          Whether last month's language improves the forecast of this month's score. One row per
          community, target, weighting and design.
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
          - name: design
            data_type: varchar
            description: >-
              paper (random forests, first 80% of months against the last 20%) or rolling (ridge
              regression refitted every month).
          - name: n_train
            data_type: bigint
            description: Months that the first forecast was fitted on.
          - name: n_test
            data_type: bigint
            description: Months that were forecast and compared with what happened.
          - name: mse_base
            data_type: double
            description: >-
              Mean squared error from last month's score alone. The rolling design also uses last
              month's volume and capture method, and a trend.
          - name: mse_augmented
            data_type: double
            description: Mean squared error with last month's language added.
          - name: delta_mse
            data_type: double
            description: mse_base minus mse_augmented.
          - name: gain
            data_type: double
            description: delta_mse as a share of mse_base. Positive when language helped.
          - name: mse_last_value
            data_type: double
            description: Mean squared error of repeating last month's score.
          - name: mse_mean
            data_type: double
            description: Mean squared error of predicting the mean of the training months.
          - name: p_value
            data_type: double
            description: >-
              Share of circular shifts of the language series that gain as much. NULL in the paper's
              design, which has no test.
          - name: p_adjusted
            data_type: double
            description: >-
              The same against the best target of each shift, which corrects for trying several
              targets.
          - name: n_shifts
            data_type: bigint
            description: >-
              Circular shifts behind the p-values, the real series included. No p-value can be below
              one over this.
          - name: note
            data_type: varchar
            description: Why a figure is missing, or NULL.
