version: 2
sources:
  - name: lake
    tables:
      - name: findings
        description: >-
          The study's answers in plain words. One row per community and question.
        columns:
          - name: community
            data_type: varchar
            description: The subreddit or forum.
          - name: question
            data_type: varchar
            description: camps, change, association or forecast.
          - name: position
            data_type: bigint
            description: The order in which to read the questions, from 1.
          - name: title
            data_type: varchar
            description: The question in words.
          - name: answer
            data_type: varchar
            description: >-
              yes, no_evidence (it was tested and nothing showed) or not_estimable (the data cannot
              tell).
          - name: evidence
            data_type: varchar
            description: >-
              Strength of the evidence for a yes: strong (p_adjusted at most 0.01) or moderate (at
              most 0.05). Otherwise none.
          - name: p_adjusted
            data_type: double
            description: >-
              The p-value, corrected for every month, score and feature that was looked at for this
              question.
          - name: estimate
            data_type: double
            description: >-
              For a yes: the alignment, its change, the controlled correlation or the forecast gain.
          - name: estimate_low
            data_type: double
            description: Lower end of the estimate's 95% interval, where it has one.
          - name: estimate_high
            data_type: double
            description: Upper end of that interval.
          - name: month
            data_type: date
            description: For a change, the first measured month at the new level.
          - name: target
            data_type: varchar
            description: The score that the estimate refers to.
          - name: feature
            data_type: varchar
            description: For an association, the language feature.
          - name: summary
            data_type: varchar
            description: The answer in a few sentences, with what could not be estimated and why.
