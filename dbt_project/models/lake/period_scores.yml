version: 2
sources:
  - name: lake
    tables:
      - name: period_scores
        description: "Camp alignment over longer periods, with continuous weights. One row per community and period."
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: period, data_type: varchar, description: "A quarter (2019-Q1), a year (2019) or all."}
          - {name: span, data_type: varchar, description: "The kind of period: quarter, year or all."}
          - {name: first_month, data_type: date, description: The period's first month within the study.}
          - {name: last_month, data_type: date, description: The period's last month within the study.}
          - {name: n_replies, data_type: bigint, description: "Scored replies in the period, neutral ones included."}
          - {name: n_users, data_type: bigint, description: Users with at least one edge.}
          - {name: n_edges, data_type: bigint, description: User pairs with a non-zero weight.}
          - {name: alignment, data_type: double, description: "How much more users agree inside their camp than across camps, on held-out edges: 0 with no camps, 1 with perfect ones. NULL unless the verdict is two_camps. Stance errors shrink it."}
          - {name: alignment_low, data_type: double, description: The lower end of the 95% interval of alignment.}
          - {name: alignment_high, data_type: double, description: The upper end of the 95% interval of alignment.}
          - {name: alignment_se, data_type: double, description: The standard error of alignment.}
          - {name: gate_z, data_type: double, description: "How surely camps predict held-out signs, as a z statistic. Camps need more than 2. NULL on a graph too small to test."}
          - {name: p_value, data_type: double, description: The chance of this gate_z if users differed only in how much disagreement they draw. Not corrected for the number of rows looked at.}
          - {name: verdict, data_type: varchar, description: "two_camps, one_camp (a majority with scattered dissenters), no_evidence (strong camps would have shown) or too_little_data."}
          - {name: note, data_type: varchar, description: "The verdict in plain words, and what would help where data are too few."}
          - {name: larger_camp_users, data_type: bigint, description: Users on the larger side. NULL unless held-out signs show a split.}
          - {name: smaller_camp_users, data_type: bigint, description: Users on the smaller side. NULL unless held-out signs show a split.}
          - {name: larger_camp_cohesion, data_type: double, description: "How well the larger side holds together: the mean held-out sign within it, from -1 to 1."}
          - {name: smaller_camp_cohesion, data_type: double, description: "How well the smaller side holds together: the mean held-out sign within it, from -1 to 1."}
          - {name: agreement_across, data_type: double, description: "The mean held-out sign between the two sides, from -1 to 1."}
