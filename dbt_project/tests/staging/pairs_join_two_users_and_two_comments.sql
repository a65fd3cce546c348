{{ config(meta={'dagster': {'ref': {'name': 'reply_pairs'}}}) }}

select pairs.community, pairs.month
from {{ ref('reply_pairs') }} as pairs
left join {{ ref('comments') }} as replies using (community, comment_id)
left join {{ ref('comments') }} as parents
    on parents.community = pairs.community and parents.comment_id = pairs.parent_id
where not coalesce(
    replies.author = pairs.author
        and parents.author = pairs.parent_author
        and pairs.author != pairs.parent_author
        and replies.month = pairs.month,
    false
)
