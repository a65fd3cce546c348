version: 2
sources:
  - name: lake
    tables:
      - name: raw_comments
        description: >
          The input files in one shape, with pseudonyms for authors. One row per record read, one
          per parent that a pair table quotes, and one per file and reason for the records dropped
          while reading.
        config:
          meta:
            # row_id lets the models sort and join without the text, and fetch it last.
            external_location: >-
              (select *, (file_index::bigint << 40) + file_row_number as row_id
              from read_parquet('lake/raw_comments/*.parquet'))
        columns:
          - {name: source, data_type: varchar, description: The input file.}
          - name: n_records
            data_type: bigint
            description: How many input records the row stands for. 0 for a quoted parent.
          - name: drop_reason
            data_type: varchar
            description: Why the records were dropped while reading. NULL for a post.
          - {name: community, data_type: varchar, description: The subreddit or forum as written.}
          - name: comment_id
            data_type: varchar
            description: The post's id, with Reddit's t1_ or t3_ in front where its kind is known.
          - name: id_is_derived
            data_type: boolean
            description: The file gave no id, so it is a hash of the pseudonym and the content.
          - {name: parent_id, data_type: varchar, description: The id of the post that it answers.}
          - {name: thread_id, data_type: varchar, description: The id of its thread.}
          - {name: author, data_type: varchar, description: The pseudonym. NULL where deleted.}
          - name: name_hashes
            data_type: varchar
            description: Keyed hashes of the author's name in lower case, and of each word in it, joined by spaces.
          - {name: is_bot, data_type: boolean, description: The author is on the list of bots.}
          - {name: created_at, data_type: timestamp, description: "When it was written, in UTC. NULL for a placeholder."}
          - name: time_is_borrowed
            data_type: boolean
            description: A quoted parent with no time of its own, which carries its reply's.
          - name: capture_method
            data_type: varchar
            description: How soon the post was archived, as in capture_methods.
          - name: has_retrieval_time
            data_type: boolean
            description: Whether capture_method follows from a time in the input.
          - {name: body, data_type: varchar, description: The text as written.}
          - name: has_text
            data_type: boolean
            description: The text is not empty, deleted or removed.
          - {name: p_disagree, data_type: double, description: The input's own probability of disagreement.}
          - {name: p_neutral, data_type: double, description: The input's own probability of neither.}
          - {name: p_agree, data_type: double, description: The input's own probability of agreement.}
