{{ config(materialized='external', location='lake/comments.parquet') }}

with posts as (
    select *
    from {{ ref('stg_fates') }}
    where in_range
        or text_row_id in (select parent_row_id from {{ ref('stg_fates') }} where reason = 'paired')
),

quoted as (
    select row_id, body
    from {{ source('lake', 'raw_comments') }}
    where row_id in (select quoted_row_id from {{ ref('stg_fates') }} where quoted_row_id is not null)
)

select
    posts.community,
    posts.comment_id,
    posts.parent_id,
    posts.thread_id,
    posts.author,
    posts.created_at,
    posts.month,
    raw.body,
    quoted.body as parent_body,
    posts.in_range and posts.has_text and not posts.is_bot as has_language
from {{ source('lake', 'raw_comments') }} as raw
inner join posts on posts.text_row_id = raw.row_id
left join quoted on quoted.row_id = posts.quoted_row_id
order by posts.month, posts.community, posts.created_at, posts.comment_id
