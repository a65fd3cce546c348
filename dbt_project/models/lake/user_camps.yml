version: 2
sources:
  - name: lake
    tables:
      - name: user_camps
        description: "Each user's camp within a month. One row per community, month and user."
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: month, data_type: date, description: The first day of the UTC month.}
          - {name: author, data_type: varchar, description: "The user, pseudonymised unless the study says otherwise."}
          - {name: camp, data_type: bigint, description: "The sign (-1 or 1) of the continuous graph's leading eigenvector, and 0 outside its largest component. Every graph has one, so check the month's verdict."}
          - {name: camp_discrete, data_type: bigint, description: The same on the discrete graph.}
          - {name: camp_frustration, data_type: bigint, description: "The side (-1 or 1) in the split that frustrates the fewest continuous edges, and 0 outside the largest component."}
          - {name: camp_alignment, data_type: bigint, description: "The side (-1 or 1) behind the month's alignment. 0 outside the largest component, and for everyone unless held-out signs show a split."}
