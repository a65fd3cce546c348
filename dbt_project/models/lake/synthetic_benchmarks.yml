version: 2
sources:
  - name: lake
    tables:
      - name: synthetic_benchmarks
        description: "Both of the paper's measures on graphs with two planted camps. One row per generator, attachment, noise and replicate."
        columns:
          - {name: generator, data_type: varchar, description: sbm (a signed stochastic block model) or barabasi_albert.}
          - {name: m_attach, data_type: bigint, description: Edges that each new user brings to a Barabási-Albert graph. NULL for sbm.}
          - {name: noise, data_type: double, description: The probability that a sign is flipped. 0.5 is pure noise.}
          - {name: true_alignment, data_type: double, description: "1 - 2 * noise, the paper's theoretical polarization."}
          - {name: replicate, data_type: bigint, description: "The number of the random draw, from 0."}
          - {name: n_users, data_type: bigint, description: Users in the graph.}
          - {name: n_edges, data_type: bigint, description: Edges in the graph.}
          - {name: eigen_sign, data_type: double, description: The graph's Eigen-Sign score.}
          - {name: frustration, data_type: double, description: The graph's flipped frustration score.}
          - {name: ari_between, data_type: double, description: "The adjusted Rand index between the Eigen-Sign and frustration camps: 1 if identical, about 0 by chance."}
          - {name: ari_eigen_sign, data_type: double, description: The adjusted Rand index between the Eigen-Sign camps and the planted ones.}
          - {name: ari_frustration, data_type: double, description: The adjusted Rand index between the frustration camps and the planted ones.}
