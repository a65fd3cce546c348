version: 2
sources:
  - name: lake
    tables:
      - name: edge_mechanisms
        description: >-
          Whether extreme replies reinforce or blur the monthly Eigen-Sign camps (the paper's Tables
          3 and 4). Empty without toxicity and scalar scores. One row per community, feature, group
          and mechanism.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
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
          - name: is_aligned
            data_type: boolean
            description: True when the mechanism reinforces the camps, false when it blurs them.
          - name: n_replies
            data_type: bigint
            description: The group's replies with this mechanism.
          - name: share
            data_type: double
            description: Their share of the group.
          - name: share_shuffled
            data_type: double
            description: >-
              The share that shuffled signs give. Camps fitted to a sparse graph make most replies
              look aligned, so read share against this.
          - name: mean_abs_weight
            data_type: double
            description: Mean absolute weight of these replies.
          - name: group_n_replies
            data_type: bigint
            description: All of the group's replies.
          - name: group_mean_abs_weight
            data_type: double
            description: Mean absolute weight of the whole group.
