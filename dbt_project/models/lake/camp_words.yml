version: 2
sources:
  - name: lake
    tables:
      - name: camp_words
        description: >-
          Words that set each side apart. Empty for a community in which the study as a whole shows
          no two camps. One row per community and word.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: camp
            data_type: bigint
            description: The side that favours the word, 1 or -1, as in user_sides.
          - name: rank
            data_type: bigint
            description: 1 for the side's most distinctive word.
          - name: word
            data_type: varchar
            description: The word, in lower case.
          - name: n_authors
            data_type: bigint
            description: Authors of this side who use it.
          - name: n_authors_other
            data_type: bigint
            description: Authors of the other side who use it.
          - name: log_odds
            data_type: double
            description: Log-odds ratio in favour of this side, shrunk by a prior from both sides.
          - name: z_score
            data_type: double
            description: log_odds over its standard error.
          - name: p_adjusted
            data_type: double
            description: >-
              Benjamini-Hochberg p-value over all words, with authors as the observations. Above
              0.05, chance may have put the word on the list.
          - name: is_shareable
            data_type: boolean
            description: >-
              Whether the report and exports show the word: it is frequent in general use, and is
              not an author's name. Other words can be names.
