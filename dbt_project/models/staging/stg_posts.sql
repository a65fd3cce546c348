{{ config(materialized='table') }}

with copies as not materialized (
    select * from {{ ref('stg_copies') }}
),

-- A post without an id is the post with the same author and text. A reply must match in time too.
unnamed as (
    select distinct community, comment_id, author, text_key, if(is_record, created_at, null) as created_at
    from copies
    where id_is_derived
),

aliases as (
    select
        unnamed.community,
        unnamed.comment_id as alias,
        arg_min(
            copies.comment_id,
            (copies.id_is_derived, not copies.is_record, copies.created_at, copies.comment_id)
        ) as comment_id
    from unnamed
    inner join copies using (community, author, text_key)
    where unnamed.created_at is null or (unnamed.created_at = copies.created_at and not copies.time_is_borrowed)
    group by all
),

named as not materialized (
    select copies.* replace (
        coalesce(own.comment_id, copies.comment_id) as comment_id,
        coalesce(parents.comment_id, copies.parent_id) as parent_id
    )
    from copies
    left join aliases as own on own.community = copies.community and own.alias = copies.comment_id
    left join aliases as parents
        on parents.community = copies.community and parents.alias = copies.parent_id
),

-- Most posts come once, and need no sorting. Two that merely share a hash are sorted too.
repeated as (
    select hash(community, comment_id) as key from named group by all having count(*) > 1
),

{% set best_first %}
partition by community, comment_id
order by
    has_text desc, author is null, is_record desc, id_is_derived, created_at, text_key,
    parent_id, thread_id, source, row_id
rows between unbounded preceding and unbounded following
{% endset %}

-- Another author's post under the same id is no copy, and lends nothing.
true_copies as (
    select * from named
    where hash(community, comment_id) in (select key from repeated)
    qualify coalesce(author = first_value(author) over ({{ best_first }}), true)
)

-- The best copy gives the text and the author. What it lacks comes from the next best. Stances are
-- averaged, since a table may have one row for each annotator.
select
    community,
    comment_id,
    row_id as text_row_id,
    first_value(if(is_record, row_id, null) ignore nulls) over post as record_row_id,
    first_value(parent_id ignore nulls) over post as parent_id,
    first_value(if(parent_id is null, null, parent_is_submission) ignore nulls) over post
        as parent_is_submission,
    first_value(thread_id ignore nulls) over post as thread_id,
    author,
    is_bot,
    coalesce(first_value(if(time_is_borrowed, null, created_at) ignore nulls) over post, min(created_at) over post)
        as created_at,
    has_text,
    may_quote,
    text_key,
    {% for p in ['p_disagree', 'p_neutral', 'p_agree'] -%}
    avg({{ p }}::decimal(18, 15)) over post as {{ p }},
    {% endfor %}
from true_copies
window post as ({{ best_first }})
qualify row_number() over post = 1

union all by name

select
    * exclude (
        row_id, source, is_record, id_is_derived, time_is_borrowed, capture_method, has_retrieval_time
    ) replace (
        if(parent_id is null, null, parent_is_submission) as parent_is_submission,
        {% for p in ['p_disagree', 'p_neutral', 'p_agree'] -%}
        {{ p }}::decimal(18, 15)::double as {{ p }},
        {% endfor %}
    ),
    row_id as text_row_id,
    if(is_record, row_id, null) as record_row_id
from named
anti join repeated on key = hash(community, comment_id)
