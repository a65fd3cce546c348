{{ config(materialized='table') }}

with pairs as not materialized (
    select * from {{ ref('stg_fates') }} where reason = 'paired'
),

-- Replies with the same time and texts are told apart by what else their two users wrote and were
-- told that month. Names would not do: their order changes with the pseudonym key.
users as (
    select community, month, author, sum(mark) as mark
    from (
        select
            community,
            month,
            unnest([author, parent_author]) as author,
            unnest([
                md5_number_lower(concat_ws(' ', 'sent', epoch_us(created_at), text_key, parent_text_key)),
                md5_number_lower(concat_ws(' ', 'got', epoch_us(created_at), text_key, parent_text_key))
            ]) as mark
        from pairs
    )
    group by all
)

select
    text_row_id,
    parent_row_id,
    pairs.community,
    pairs.month,
    row_number() over (
        partition by pairs.community, pairs.month
        order by
            created_at, text_key, parent_text_key, writer.mark, reader.mark, p_disagree, p_neutral,
            comment_id
    ) as reply_order,
    comment_id,
    parent_id,
    pairs.author,
    parent_author,
    created_at,
    p_disagree,
    p_neutral,
    p_agree
from pairs
inner join users as writer using (community, month, author)
inner join users as reader
    on reader.community = pairs.community
        and reader.month = pairs.month
        and reader.author = pairs.parent_author
