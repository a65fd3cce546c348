version: 2
sources:
  - name: lake
    tables:
      - name: polarization_scores
        description: "How divided a community was. One row per community, month and weighting."
        columns:
          - {name: community, data_type: varchar, description: The subreddit or forum.}
          - {name: month, data_type: date, description: The first day of the UTC month.}
          - {name: weights, data_type: varchar, description: "How edges are weighted: continuous (the mean weight of a pair's replies) or discrete (the sign of the sum of their most likely labels)."}
          - {name: n_replies, data_type: bigint, description: "Scored replies in the month, neutral ones included."}
          - {name: n_users, data_type: bigint, description: Users with at least one edge.}
          - {name: n_edges, data_type: bigint, description: User pairs with a non-zero weight.}
          - {name: n_cycles, data_type: bigint, description: Independent cycles in the graph. Only cycles can contradict a split into camps.}
          - {name: negative_share, data_type: double, description: The share of edges that are disagreements.}
          - {name: eigen_sign, data_type: double, description: "The largest eigenvalue of the signed adjacency matrix over the sum of absolute edge weights. It falls as a month gets busier, so read it against its null band."}
          - {name: eigen_sign_null_mean, data_type: double, description: The mean of Eigen-Sign over shuffles of the same graph's signs.}
          - {name: eigen_sign_null_low, data_type: double, description: The 2.5% quantile of Eigen-Sign under shuffled signs.}
          - {name: eigen_sign_null_high, data_type: double, description: The 97.5% quantile of Eigen-Sign under shuffled signs.}
          - {name: eigen_sign_p_value, data_type: double, description: The chance that shuffled signs reach this Eigen-Sign or more.}
          - {name: frustration, data_type: double, description: "1 - 2 * frustrated_edges / n_edges. Random signs on a sparse graph score high too, so read it against its null band."}
          - {name: frustration_null_mean, data_type: double, description: The mean of frustration score over shuffles of the same graph's signs.}
          - {name: frustration_null_low, data_type: double, description: The 2.5% quantile of frustration score under shuffled signs.}
          - {name: frustration_null_high, data_type: double, description: The 97.5% quantile of frustration score under shuffled signs.}
          - {name: frustration_p_value, data_type: double, description: The chance that shuffled signs reach this frustration score or more.}
          - {name: frustrated_edges, data_type: bigint, description: The fewest edges that a two-camp split was found to contradict.}
          - {name: lower_bound, data_type: bigint, description: No split contradicts fewer edges than this.}
          - {name: proved, data_type: boolean, description: Whether frustrated_edges is proved to be the minimum.}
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
