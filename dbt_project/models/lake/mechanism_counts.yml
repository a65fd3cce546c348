version: 2
sources:
  - name: lake
    tables:
      - name: mechanism_counts
        description: >-
          Monthly counts behind edge_mechanisms and threshold_sweep. Empty without toxicity and
          scalar scores. One row per community, month, feature, threshold, group and mechanism.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: month
            data_type: date
            description: First day of the UTC month.
          - name: feature
            data_type: varchar
            description: >-
              The post score that defines extreme: toxicity or scalar_intensity.
          - name: threshold
            data_type: double
            description: >-
              A reply is extreme when its toxicity is at or above this, or its scalar intensity
              strictly above it.
          - name: reply_group
            data_type: varchar
            description: extreme, or normal for the other scored replies.
          - name: mechanism
            data_type: varchar
            description: >-
              aligned_agreement, aligned_disagreement, cross_cutting_agreement or in_group_dissent.
          - name: n_replies
            data_type: bigint
            description: Scored, non-neutral replies between two users who have a camp.
          - name: abs_weight
            data_type: double
            description: Sum of their absolute weights.
          - name: n_shuffled
            data_type: double
            description: Mean of n_replies with the edge signs shuffled and the camps found afresh.
          - name: abs_weight_shuffled
            data_type: double
            description: Mean of abs_weight under the same shuffles.
