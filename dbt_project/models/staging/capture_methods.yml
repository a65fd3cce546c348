version: 2
models:
  - name: capture_methods
    description: >
      How soon each month's posts were archived. An immediate capture keeps posts that were removed
      later, so months with different methods are not comparable. One row per community and month
      that has records.
    columns:
      - {name: community, data_type: varchar, description: The subreddit or forum.}
      - {name: month, data_type: date, description: The first day of the month.}
      - name: capture_method
        data_type: varchar
        description: >
          `immediate` (nine in ten posts within a day), `delayed` (nine in ten later), `mixed`, or
          `unknown`.
      - name: is_assumed
        data_type: boolean
        description: >
          The posts are from Reddit, and most have no retrieval time. They are taken to be `delayed`
          up to 2023-06, `mixed` in 2023-07 and `immediate` from 2023-08, as the public dumps are.
