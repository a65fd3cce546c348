version: 2
models:
  - name: stg_copies
    description: >
      Each post of raw_comments under one spelling of its community and ids, with a hash in place of
      its text. One row per copy of a post.
  - name: stg_posts
    description: The copies of each post merged. One row per community and comment_id.
  - name: stg_fates
    description: Each post with its parent and its reason in the audit. One row per post.
  - name: stg_pairs
    description: The usable replies in order, without their texts. One row per reply.

unit_tests:
  - name: a_reply_belongs_to_its_own_month_whenever_its_parent_was_written
    model: stg_fates
    given:
      - input: source('settings', 'selection')
        format: sql
        rows: >
          select date '2020-03-01' as first_month, date '2020-03-01' as last_month,
          'model' as stance_source
      - input: ref('stg_posts')
        format: csv
        rows: |
          community,comment_id,parent_id,text_row_id,author,has_text,created_at
          town,a,,1,ann,true,2020-02-29 23:59:59
          town,b,a,2,bob,true,2020-03-01 00:00:00
          town,c,b,3,ann,true,2020-03-31 23:59:59
          town,d,c,4,bob,true,2020-04-01 00:00:00
          city,e,a,5,bob,true,2020-03-15 12:00:00
          town,f,a,6,bob,true,
          town,g,f,7,ann,true,2020-03-15 12:00:00
    expect:
      rows:
        - {comment_id: a, reason: out_of_range}
        - {comment_id: b, reason: paired}
        - {comment_id: c, reason: paired}
        - {comment_id: d, reason: out_of_range}
        - {comment_id: e, reason: missing_parent}
        - {comment_id: f, reason: impossible_time}
        - {comment_id: g, reason: paired}
