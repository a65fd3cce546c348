version: 2
sources:
  - name: lake
    tables:
      - name: stance_edges
        description: How far each reply agrees with the post that it answers. One row per scored reply.
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: month, data_type: date, description: First day of the UTC month in which the reply was written.}
          - {name: reply_order, data_type: bigint, description: "The reply's rank in time within its community and month."}
          - {name: comment_id, data_type: varchar, description: The reply.}
          - {name: parent_id, data_type: varchar, description: The post that it answers.}
          - {name: author, data_type: varchar, description: Who wrote the reply.}
          - {name: parent_author, data_type: varchar, description: Who wrote the post that it answers.}
          - {name: p_disagree, data_type: double, description: Probability that the reply disagrees with its parent.}
          - {name: p_neutral, data_type: double, description: Probability that the reply takes no side.}
          - {name: p_agree, data_type: double, description: Probability that the reply agrees with its parent.}
          - {name: weight, data_type: double, description: "(p_agree - p_disagree) * (1 - p_neutral), from -1 to 1."}
          - {name: model, data_type: varchar, description: "The stance model's name, or 'labels' where the input gave the stance."}
          - {name: revision, data_type: varchar, description: "The model's commit on the hub, or a hash of its folder. NULL for given labels."}
          - {name: seen_in_training, data_type: boolean, description: "Whether the model was trained on this pair, which makes its score better than a new pair's. False also for a model that does not list its training pairs."}
