{{ config(materialized='table') }}

with posts as (
    select *, date_trunc('month', created_at)::date as month from {{ ref('stg_posts') }}
)

select
    posts.* exclude (parent_is_submission, may_quote),
    parents.text_row_id as parent_row_id,
    if(posts.may_quote and parents.has_text, parents.text_row_id, null) as quoted_row_id,
    parents.author as parent_author,
    parents.text_key as parent_text_key,
    posts.month is not null
        and coalesce(posts.month >= first_month, true)
        and coalesce(posts.month <= last_month, true) as in_range,
    case
        when posts.month is null then 'impossible_time'
        when not in_range then 'out_of_range'
        -- Forum software writes 0 or -1 for "no parent".
        when posts.parent_id is null or (posts.parent_id in ('0', '-1') and parent_row_id is null)
            then 'thread_start'
        when posts.is_bot then 'bot'
        when posts.author is null or not posts.has_text then 'deleted'
        when parent_row_id is null and posts.parent_is_submission then 'missing_submission'
        when parent_row_id is null then 'missing_parent'
        when parents.is_bot then 'bot_parent'
        when parents.author is null or not parents.has_text then 'deleted_parent'
        when parents.author = posts.author then 'self_reply'
        when stance_source = 'labels' and posts.p_agree is null then 'no_stance'
        else 'paired'
    end as reason
from posts
cross join {{ source('settings', 'selection') }}
left join {{ ref('stg_posts') }} as parents
    on parents.community = posts.community and parents.comment_id = posts.parent_id
