{{ config(materialized='external', location='lake/ingest_audit.parquet') }}

with spare_copies as (
    select *
    from {{ ref('stg_copies') }} as copies
    anti join {{ ref('stg_fates') }} as fates on fates.record_row_id = copies.row_id
    where is_record
),

records as (
    select source, drop_reason as reason, n_records
    from {{ source('lake', 'raw_comments') }}
    where drop_reason is not null

    union all

    select copies.source, fates.reason, 1
    from {{ ref('stg_fates') }} as fates
    inner join {{ ref('stg_copies') }} as copies on copies.row_id = fates.record_row_id

    union all

    select spare_copies.source, if(spare_copies.author != kept.author, 'conflicting_id', 'duplicate'), 1
    from spare_copies
    left join {{ ref('stg_fates') }} as kept using (community, comment_id)
)

select source, reason, sum(n_records)::bigint as n_records
from records
group by all
order by all
