{{ config(materialized='table') }}

with kept as not materialized (
    select
        raw.* replace (
            if(
                created_at < first_valid_month or date_trunc('month', created_at) > last_valid_month,
                null,
                created_at
            ) as created_at
        )
    from {{ source('lake', 'raw_comments') }} as raw
    cross join {{ source('settings', 'selection') }}
    where drop_reason is null
),

submissions as (
    select distinct lower(community) as folded, comment_id as id
    from kept
    where starts_with(comment_id, 't3_')
),

-- A comment that names no parent, in the thread of a known submission, answers that submission.
raw as not materialized (
    select kept.* replace (
        coalesce(
            parent_id,
            if(n_records = 1 and comment_id not in (thread_id, submissions.id), submissions.id, null)
        ) as parent_id
    )
    from kept
    left join submissions on folded = lower(community) and submissions.id = 't3_' || thread_id
),

spellings as (
    select community as spelling, sum(n_records) as n_records from kept group by all
),

communities as (
    select
        spelling,
        first_value(spelling) over (partition by lower(spelling) order by n_records desc, spelling)
            as community
    from spellings
),

-- Reddit numbers comments (t1_) and submissions (t3_) apart, and many exports drop the prefix. So
-- it is dropped everywhere, except from a submission whose number a comment also has.
mentions as not materialized (
    select lower(community) as folded, unnest([comment_id, parent_id]) as id from raw
),

clashes as (
    select distinct folded, id[4:] as bare_id
    from mentions
    where starts_with(id, 't1_')
        and (folded, id[4:]) in (select distinct folded, id[4:] from mentions where starts_with(id, 't3_'))
),

bare as (
    select
        *,
        {% for id in ['comment_id', 'parent_id', 'thread_id'] -%}
        if({{ id }}[:3] in ('t1_', 't3_'), {{ id }}[4:], {{ id }}) as bare_{{ id }},
        {% endfor -%}
        starts_with(comment_id, 't3_')
            or (comment_id = bare_comment_id and coalesce(comment_id = bare_thread_id, parent_id is null))
            as is_submission,
        starts_with(parent_id, 't3_') or coalesce(parent_id = bare_thread_id, false)
            as parent_is_submission
    from raw
)

select
    row_id,
    source,
    n_records = 1 as is_record,
    communities.community,
    if(is_submission and own.bare_id is not null, 't3_', '') || bare_comment_id as comment_id,
    id_is_derived,
    if(parent_is_submission and parents.bare_id is not null, 't3_', '') || bare_parent_id as parent_id,
    parent_is_submission,
    bare_thread_id as thread_id,
    author,
    is_bot,
    created_at,
    time_is_borrowed,
    capture_method,
    has_retrieval_time,
    has_text,
    contains(body, '>') or contains(body, '&gt;') as may_quote,
    md5_number_lower(nfc_normalize(replace(body, chr(13), ''))) as text_key,
    p_disagree,
    p_neutral,
    p_agree
from bare
inner join communities on communities.spelling = bare.community
left join clashes as own on own.folded = lower(bare.community) and own.bare_id = bare_comment_id
left join clashes as parents
    on parents.folded = lower(bare.community) and parents.bare_id = bare_parent_id
