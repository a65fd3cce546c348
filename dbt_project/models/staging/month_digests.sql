{{ config(materialized='external', location='lake/month_digests.parquet') }}

with contents as (
    select
        'comments' as table_name,
        month,
        to_json((community, comment_id, created_at, body, parent_body)) as content
    from {{ ref('comments') }}
    where has_language

    union all

    select 'reply_pairs', month, to_json(pairs)
    from {{ ref('reply_pairs') }} as pairs
)

select
    table_name,
    month,
    count(*) as n_rows,
    md5(sum(md5_number_lower(content))::varchar) as digest
from contents
group by all
order by all
