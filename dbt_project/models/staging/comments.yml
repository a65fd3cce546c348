version: 2
models:
  - name: comments
    description: >
      The posts of the study's months, and the posts outside them that a usable reply answers.
      One row per community and comment_id.
    columns:
      - {name: community, data_type: varchar, description: The subreddit or forum.}
      - name: comment_id
        data_type: varchar
        description: >
          The post's id, without Reddit's t1_ or t3_. A submission keeps its t3_ where a comment has
          the same id.
      - name: parent_id
        data_type: varchar
        description: The comment_id of the post that it answers. NULL at the start of a thread.
      - {name: thread_id, data_type: varchar, description: "The thread's id, where the input has one."}
      - {name: author, data_type: varchar, description: The author's pseudonym. NULL where deleted.}
      - {name: created_at, data_type: timestamp, description: "When it was written, in UTC. NULL for a parent whose time is impossible."}
      - {name: month, data_type: date, description: The first day of the UTC month of created_at.}
      - name: body
        data_type: varchar
        description: The text as written. For a submission, its title and then its own text.
      - name: parent_body
        data_type: varchar
        description: >
          The parent's text, where it is known and body has a quotation mark (> or &gt;). Cleaning
          needs it to find where a quotation ends.
      - name: has_language
        data_type: boolean
        description: >
          Whether language features cover the post: it lies in the study's months, has a text, and
          is not by a bot.
