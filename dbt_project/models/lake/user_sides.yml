version: 2
sources:
  - name: lake
    tables:
      - name: user_sides
        description: Each user's side over the whole study. One row per community and user.
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: author, data_type: varchar, description: "The user, pseudonymised unless the study says otherwise."}
          - {name: camp, data_type: bigint, description: "1 for the larger side, -1 for the smaller, and 0 for a user whom no chain of replies links to them."}
          - {name: confidence, data_type: double, description: "The probability that camp is right, from 0.5 to 1. It is 0.5 for everyone if the study shows no sides, and NULL where camp is 0."}
          - {name: n_replies, data_type: bigint, description: Scored replies that the user sent or received.}
          - {name: note, data_type: varchar, description: "Why the user could not be placed, or why the side means nothing."}
