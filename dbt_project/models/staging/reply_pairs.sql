{{ config(materialized='external', location='lake/reply_pairs.parquet') }}

select
    pairs.* exclude (text_row_id, parent_row_id),
    replies.body,
    parents.body as parent_body
from {{ ref('stg_pairs') }} as pairs
inner join {{ source('lake', 'raw_comments') }} as replies on replies.row_id = pairs.text_row_id
inner join {{ source('lake', 'raw_comments') }} as parents on parents.row_id = pairs.parent_row_id
order by pairs.month, pairs.community, pairs.reply_order
