version: 2
sources:
  - name: lake
    tables:
      - name: comment_scores
        description: >-
          Language scores of single posts. One row per post.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: month
            data_type: date
            description: First day of the UTC month.
          - name: comment_id
            data_type: varchar
            description: The post.
          - name: sampled
            data_type: boolean
            description: >-
              Whether the post was scored. False only when sampling is on and passed it over.
          - name: toxicity
            data_type: double
            description: >-
              Probability that the post is toxic. NULL when it was not scored or has no valid score.
          - name: scalar_intensity
            data_type: double
            description: >-
              Highest intensity among the post's terms in the reference lexicon, 0 when it has none
              of them. NULL when it was not scored.
          - name: perplexity
            data_type: double
            description: >-
              Perplexity under the language model. NULL when it was not scored or has no valid
              score.
          - name: n_words
            data_type: bigint
            description: Words in the cleaned text. NULL when the post was not scored.
          - name: truncated
            data_type: boolean
            description: >-
              Whether a model saw only the first 512 tokens. NULL when no model read the post.
