version: 2
sources:
  - name: lake
    tables:
      - name: stance_attention
        description: >-
          Where the stance model looks (the paper's Figure 7): attention in its last layer, from the
          position that its classifier reads, averaged over heads, on a seeded sample of pairs. It
          describes the model, and does not show what decides a score. Empty when the stances come
          from labels. One row per community and word group.
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: word_group, data_type: varchar, description: "toxic (insults and profanity), scalar (extreme terms of the reference lexicon) or control (everyday neutral words)."}
          - {name: n_pairs, data_type: bigint, description: Sampled pairs in which the model read a word of the group.}
          - {name: n_tokens, data_type: bigint, description: Tokens of those words.}
          - {name: attention, data_type: double, description: Mean share of the attention that one such token gets. NULL with too few pairs.}
          - {name: attention_low, data_type: double, description: "Lower end of its 95% interval, from resampling pairs."}
          - {name: attention_high, data_type: double, description: Upper end of that interval.}
          - {name: relative_attention, data_type: double, description: "The same as a multiple of the pair's average token of text. Compare the groups on this, since every token of a short pair gets more attention."}
          - {name: relative_attention_low, data_type: double, description: Lower end of its 95% interval.}
          - {name: relative_attention_high, data_type: double, description: Upper end of that interval.}
          - {name: note, data_type: varchar, description: "Why the figures are NULL, where they are."}
