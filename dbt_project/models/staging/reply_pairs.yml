version: 2
models:
  - name: reply_pairs
    description: >
      The usable replies of the study's months: both posts have a text and an author, neither is by
      a bot, and the authors differ. One row per community and comment_id.
    columns:
      - {name: community, data_type: varchar, description: The subreddit or forum.}
      - name: month
        data_type: date
        description: The first day of the UTC month in which the reply was written.
      - name: reply_order
        data_type: bigint
        description: >
          The reply's rank in its community and month, from 1, by time and then by content. It does
          not depend on the input's format or row order, or on the pseudonym key.
      - {name: comment_id, data_type: varchar, description: The reply's id.}
      - {name: parent_id, data_type: varchar, description: The id of the post that it answers.}
      - {name: author, data_type: varchar, description: The pseudonym of the reply's author.}
      - {name: parent_author, data_type: varchar, description: The pseudonym of the parent's author.}
      - {name: created_at, data_type: timestamp, description: "When the reply was written, in UTC."}
      - name: p_disagree
        data_type: double
        description: The input's own probability of disagreement, 0 or 1 for a label. NULL if none.
      - {name: p_neutral, data_type: double, description: The same for a neutral reply.}
      - {name: p_agree, data_type: double, description: The same for agreement.}
      - {name: body, data_type: varchar, description: The reply's text as written.}
      - {name: parent_body, data_type: varchar, description: The parent's text as written.}
