{{ config(materialized='external', location='lake/capture_methods.parquet') }}

with records as (
    select
        community, date_trunc('month', created_at)::date as month, capture_method, has_retrieval_time
    from {{ ref('stg_copies') }}
    where is_record and created_at is not null
)

select
    community,
    month,
    case
        when count(capture_method) < 0.5 * count(*) then 'unknown'
        when count_if(capture_method = 'delayed') >= 0.9 * count(capture_method) then 'delayed'
        when count_if(capture_method = 'immediate') >= 0.9 * count(capture_method) then 'immediate'
        else 'mixed'
    end as capture_method,
    2 * count_if(has_retrieval_time) < count(capture_method) as is_assumed
from records
cross join {{ source('settings', 'selection') }}
where coalesce(month >= first_month, true) and coalesce(month <= last_month, true)
group by community, month
order by community, month
