{{ config(meta={'dagster': {'ref': {'name': 'ingest_audit'}}}) }}

with totals as (
    select
        (select sum(n_records) from {{ source('lake', 'raw_comments') }}) as n_read,
        (select sum(n_records) from {{ ref('ingest_audit') }}) as n_audited,
        (select coalesce(sum(n_records), 0) from {{ ref('ingest_audit') }} where reason = 'paired')
            as n_paired,
        (select count(*) from {{ ref('reply_pairs') }}) as n_pairs
)

select * from totals where n_read is distinct from n_audited or n_paired != n_pairs
