version: 2
sources:
  - name: lake
    tables:
      - name: lexicon_features
        description: >-
          Scalar claims under every lexicon. Empty unless language.features has scalar. One row per
          community, month and lexicon.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: month
            data_type: date
            description: First day of the UTC month.
          - name: lexicon
            data_type: varchar
            description: reference, one of the five themed lexicons, or the name of a user's file.
          - name: n_terms
            data_type: bigint
            description: Matches of the lexicon's terms in the scored posts.
          - name: scalar_share
            data_type: double
            description: >-
              Share of posts with at least one extreme term, one whose intensity is above the scalar
              threshold.
          - name: scalar_share_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of scalar_share. NULL when every post was
              scored.
          - name: scalar_share_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of scalar_share. NULL when every post was
              scored.
          - name: scalar_intensity_mean
            data_type: double
            description: Mean intensity of the matched terms.
          - name: scalar_intensity_mean_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of scalar_intensity_mean. NULL when every post
              was scored.
          - name: scalar_intensity_mean_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of scalar_intensity_mean. NULL when every post
              was scored.
          - name: scalar_extreme_term_share
            data_type: double
            description: Share of matched terms that are extreme.
          - name: scalar_extreme_term_share_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of scalar_extreme_term_share. NULL when every
              post was scored.
          - name: scalar_extreme_term_share_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of scalar_extreme_term_share. NULL when every
              post was scored.
          - name: scalar_strong_term_share
            data_type: double
            description: Share of matched terms with an intensity above 0.7 that are not extreme.
          - name: scalar_strong_term_share_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of scalar_strong_term_share. NULL when every
              post was scored.
          - name: scalar_strong_term_share_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of scalar_strong_term_share. NULL when every
              post was scored.
          - name: scalar_moderate_term_share
            data_type: double
            description: >-
              Share of matched terms with an intensity above 0.5 and up to 0.7 that are not extreme.
          - name: scalar_moderate_term_share_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of scalar_moderate_term_share. NULL when every
              post was scored.
          - name: scalar_moderate_term_share_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of scalar_moderate_term_share. NULL when every
              post was scored.
          - name: scalar_mild_term_share
            data_type: double
            description: Share of matched terms with an intensity up to 0.5 that are not extreme.
          - name: scalar_mild_term_share_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of scalar_mild_term_share. NULL when every post
              was scored.
          - name: scalar_mild_term_share_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of scalar_mild_term_share. NULL when every post
              was scored.
          - name: scalar_per_1000_words
            data_type: double
            description: Matched terms, of any intensity, per 1,000 words.
          - name: scalar_per_1000_words_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of scalar_per_1000_words. NULL when every post
              was scored.
          - name: scalar_per_1000_words_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of scalar_per_1000_words. NULL when every post
              was scored.
          - name: scalar_extreme_per_1000_words
            data_type: double
            description: >-
              Extreme terms per 1,000 words. Unlike scalar_share, it does not grow with the length
              of posts.
          - name: scalar_extreme_per_1000_words_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of scalar_extreme_per_1000_words. NULL when
              every post was scored.
          - name: scalar_extreme_per_1000_words_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of scalar_extreme_per_1000_words. NULL when
              every post was scored.
