version: 2
sources:
  - name: lake
    tables:
      - name: camp_counts
        description: How well each number of camps predicts held-out edges over the whole study. One row per community and number of camps.
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: n_camps, data_type: bigint, description: The number of camps tried. 1 stands for no camps.}
          - {name: held_out_gain, data_type: double, description: "The fall in the mean squared error of held-out signs, against users who differ only in how much disagreement they draw."}
          - {name: held_out_gain_se, data_type: double, description: The standard error of held_out_gain.}
          - {name: camps_distinct, data_type: boolean, description: "Whether, on held-out edges, every camp agrees clearly more with itself than with each other camp. For two camps, whether the whole study's verdict is two_camps."}
          - {name: chosen, data_type: boolean, description: Whether this is the number of camps that the data support.}
