version: 2
sources:
  - name: lake
    tables:
      - name: camp_memberships
        description: "Each user's camp when there may be more than two, over the whole study. One row per community and user with an edge."
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: author, data_type: varchar, description: "The user, pseudonymised unless the study says otherwise."}
          - {name: camp_number, data_type: bigint, description: "The user's camp, numbered from 1 for the largest, and 0 outside the graph's largest component."}
          - {name: n_camps, data_type: bigint, description: The number of camps chosen on held-out edges. 1 means that no split was found.}
