{{ config(materialized='external', location='lake/author_name_hashes.parquet') }}

with authors as (
    select distinct name_hashes from {{ source('lake', 'raw_comments') }}
),

hashes as (
    select unnest(string_split(name_hashes, ' ')) as name_hash from authors
)

select distinct name_hash from hashes where name_hash != '' order by name_hash
