version: 2
sources:
  - name: lake
    tables:
      - name: forecast_predictions
        description: >-
          The forecasts themselves, and next month's. Empty where forecast_results notes too few
          months. One row per community, target, weighting, design, model and month.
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
          - name: model
            data_type: varchar
            description: base, augmented, last_value or mean.
          - name: month
            data_type: date
            description: The month that is forecast.
          - name: is_next_month
            data_type: boolean
            description: True for the month after the study's last.
          - name: observed
            data_type: double
            description: The score that the month had. NULL for next month.
          - name: predicted
            data_type: double
            description: The forecast.
          - name: predicted_low
            data_type: double
            description: >-
              Lower end of the 95% prediction interval, from the model's earlier errors. NULL in the
              paper's design and until five errors are known.
          - name: predicted_high
            data_type: double
            description: Upper end of that interval.
