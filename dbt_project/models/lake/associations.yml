version: 2
sources:
  - name: lake
    tables:
      - name: associations
        description: >-
          Same-month links between language and structure. Empty without language features. One row
          per community, target, weighting, feature and lexicon.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: target
            data_type: varchar
            description: >-
              The score: eigen_sign, frustration or alignment_pooled.
          - name: weights
            data_type: varchar
            description: The edge weighting, continuous or discrete.
          - name: feature
            data_type: varchar
            description: The column of language_features or lexicon_features.
          - name: lexicon
            data_type: varchar
            description: The lexicon behind a scalar feature. NULL for toxicity and perplexity.
          - name: is_primary
            data_type: boolean
            description: >-
              Whether this is one of the nine tests fixed in advance: toxicity_share, the reference
              scalar_share and log_perplexity_mean against each continuous score.
          - name: n_months
            data_type: bigint
            description: Months in which both series have a value.
          - name: pearson_r
            data_type: double
            description: Plain Pearson correlation, as in the paper.
          - name: p_naive
            data_type: double
            description: >-
              The textbook p-value of pearson_r. It treats months as independent, so it is too
              small. Kept for comparison with the paper.
          - name: p_value
            data_type: double
            description: >-
              Two-sided p-value that allows for autocorrelation, from the prewhitened series.
          - name: partial_r
            data_type: double
            description: Pearson correlation given the logarithm of the month's number of replies.
          - name: controlled_r
            data_type: double
            description: >-
              Correlation of the prewhitened series once volume, a linear trend, the capture method
              and the score of shuffled signs are taken out.
          - name: controlled_p_value
            data_type: double
            description: Two-sided p-value of controlled_r.
          - name: p_adjusted
            data_type: double
            description: >-
              controlled_p_value corrected for all of the community's tests. A link is claimed only
              when this is at most 0.05.
          - name: note
            data_type: varchar
            description: Why a figure is missing, or NULL.
