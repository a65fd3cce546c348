-- The rows of raw_comments for `records`: one per record, and one per parent that a pair quotes.
with named as (
    select
        * replace (
            pseudonym(author, $prefix::varchar) as author,
            pseudonym(parent_author, $prefix::varchar) as parent_author
        ),
        is_bot_name(records.author, $bots::varchar[]) or is_bot_name(author_name, $bots::varchar[])
            as is_bot,
        is_bot_name(records.parent_author, $bots::varchar[]) as parent_is_bot,
        concat_ws(
            ' ', hash_name_forms(records.author, $prefix::varchar), hash_name_forms(author_name, $prefix::varchar)
        ) as name_hashes,
        hash_name_forms(records.parent_author, $prefix::varchar) as parent_name_hashes,
        parent_id is null and body is null and coalesce(title, selftext) is not null as is_submission,
        coalesce(starts_with(thread_id, 't3_'), false) and not $is_pair_table as on_reddit,
        -- Some dumps give the parent's base-36 id as an integer, which is longer than a real id.
        case when on_reddit and length(parent_id) > length(comment_id)
            then lower(to_base(try_cast(nullif(regexp_extract(parent_id, '^\d+$'), '') as bigint), 36))
        end as decoded_parent
    from records
),

linked as not materialized (
    select
        * replace (
            case
                when 't3_' || decoded_parent = thread_id then thread_id
                when decoded_parent is not null then 't1_' || decoded_parent
                when parent_id is not null then nullif(parent_id, coalesce(comment_id, ''))
                when on_reddit and thread_id not in (comment_id, 't3_' || comment_id) then thread_id
                when coalesce(parent_author, parent_body) is not null
                    then md5(concat(parent_author, chr(0), comparable(parent_body)))[:20]
            end as parent_id,
            case
                when is_submission then join_title(title, selftext)
                when corpus_title is not null then join_title(corpus_title, body)
                else body
            end as body
        ),
        named.parent_id is null as parent_id_is_derived
    from named
)

select
    $source as source,
    1::bigint as n_records,
    null::varchar as drop_reason,
    community,
    -- Reddit numbers comments (t1_) and submissions (t3_) apart, so the kind is part of the id.
    case
        when comment_id is null
            then md5(concat(author, chr(0), comparable(body), chr(0), epoch_us(created_at)))[:20]
        when comment_id[:3] in ('t1_', 't3_') then comment_id
        when is_submission then 't3_' || comment_id
        when parent_id[:3] in ('t1_', 't3_') then 't1_' || comment_id
        else comment_id
    end as comment_id,
    linked.comment_id is null as id_is_derived,
    parent_id,
    coalesce(thread_id, if(is_submission, linked.comment_id, null)) as thread_id,
    author,
    name_hashes,
    is_bot,
    created_at,
    false as time_is_borrowed,
    -- Without a retrieval time, Reddit data are assumed to come from the public dumps.
    case
        when capture_delay_seconds is not null
            then if(capture_delay_seconds < 86400, 'immediate', 'delayed')
        when not ($has_subreddit or starts_with(coalesce(thread_id, ''), 't3_')
            or coalesce(parent_id[:3] in ('t1_', 't3_'), false)) then null
        when created_at < date '2023-07-01' then 'delayed'
        when created_at < date '2023-08-01' then 'mixed'
        when created_at is not null then 'immediate'
    end as capture_method,
    capture_delay_seconds is not null as has_retrieval_time,
    body,
    has_text(body) as has_text,
    p_disagree,
    p_neutral,
    p_agree
from linked

union all by name

select
    $source as source,
    0::bigint as n_records,
    community,
    parent_id as comment_id,
    parent_id_is_derived as id_is_derived,
    thread_id,
    parent_author as author,
    parent_name_hashes as name_hashes,
    parent_is_bot as is_bot,
    coalesce(parent_created_at, created_at) as created_at,
    parent_created_at is null as time_is_borrowed,
    parent_body as body,
    has_text(parent_body) as has_text
from linked
where $is_pair_table and parent_id is not null
