version: 2
sources:
  - name: lake
    tables:
      - name: language_features
        description: >-
          Language of each month, with scalar claims under the reference lexicon. A feature that is
          switched off is NULL. One row per community and month.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: month
            data_type: date
            description: First day of the UTC month.
          - name: n_posts
            data_type: bigint
            description: All of the month's posts, without bots and posts whose text is gone.
          - name: n_sampled
            data_type: bigint
            description: Posts that were scored. Equal to n_posts unless sampling is on.
          - name: truncated_share
            data_type: double
            description: Share of the posts read by a model that were cut at 512 tokens.
          - name: toxicity_share
            data_type: double
            description: Share of validly scored posts with a toxicity at or above the threshold.
          - name: toxicity_share_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of toxicity_share. NULL when every post was
              scored.
          - name: toxicity_share_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of toxicity_share. NULL when every post was
              scored.
          - name: toxicity_max
            data_type: double
            description: Highest toxicity among the scored posts. It grows with their number.
          - name: perplexity_mean
            data_type: double
            description: Mean perplexity. Very short posts dominate it.
          - name: perplexity_mean_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of perplexity_mean. NULL when every post was
              scored.
          - name: perplexity_mean_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of perplexity_mean. NULL when every post was
              scored.
          - name: log_perplexity_mean
            data_type: double
            description: Mean natural logarithm of perplexity, the one to use for inference.
          - name: log_perplexity_mean_low
            data_type: double
            description: >-
              Lower end of the 95% sampling interval of log_perplexity_mean. NULL when every post
              was scored.
          - name: log_perplexity_mean_high
            data_type: double
            description: >-
              Upper end of the 95% sampling interval of log_perplexity_mean. NULL when every post
              was scored.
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
