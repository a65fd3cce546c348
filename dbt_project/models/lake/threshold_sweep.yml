version: 2
sources:
  - name: lake
    tables:
      - name: threshold_sweep
        description: >-
          Blurring among toxic replies as the threshold rises (the paper's Table 5). Empty without
          toxicity scores. One row per community and toxicity threshold.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: threshold
            data_type: double
            description: A reply is extreme at or above this toxicity.
          - name: n_extreme
            data_type: bigint
            description: Extreme replies.
          - name: n_normal
            data_type: bigint
            description: The other scored replies.
          - name: blur_extreme
            data_type: double
            description: Share of extreme replies that blur the camps.
          - name: blur_extreme_shuffled
            data_type: double
            description: blur_extreme with the edge signs shuffled and the camps found afresh.
          - name: blur_normal
            data_type: double
            description: Share of normal replies that blur the camps.
          - name: blur_normal_shuffled
            data_type: double
            description: blur_normal with the edge signs shuffled and the camps found afresh.
          - name: lift
            data_type: double
            description: blur_extreme over blur_normal.
          - name: lift_shuffled
            data_type: double
            description: lift with the edge signs shuffled and the camps found afresh.
          - name: alignment_gap
            data_type: double
            description: >-
              Share of absolute weight that is aligned among normal replies, minus that among
              extreme ones.
          - name: alignment_gap_shuffled
            data_type: double
            description: alignment_gap with the edge signs shuffled and the camps found afresh.
