-- One row per record of `batch`, its cells read. `fault` says why it cannot be kept.
with cells as (
    select
        line,
        case when $has_community then as_community(community) else $community end as community,
        present(comment_id) as comment_id,
        present(parent_id) as parent_id,
        present(thread_id) as thread_id,
        author,
        author_name,
        parent_author,
        as_text(unless_missing(body, $missing_marks::varchar[])) as body,
        as_text(unless_missing(parent_body, $missing_marks::varchar[])) as parent_body,
        as_text(title) as title,
        as_text(unless_missing(selftext, $missing_marks::varchar[])) as selftext,
        as_text(corpus_title) as corpus_title,
        -- TimeColumn gives the epoch for every impossible time.
        coalesce(nullif(exact_time_read, 'epoch'), nullif(created_at_read, 'epoch')) as created_at,
        coalesce(exact_time_read, created_at_read) is not null as has_time,
        coalesce(created_at, exact_time) as time_cell,
        nullif(parent_created_at_read, 'epoch') as parent_created_at,
        case
            when try_cast(retrieved_at as double) is null then epoch(try_cast(retrieved_at as timestamptz))
            when retrieved_at::double > 3e11 then retrieved_at::double / 1000
            else retrieved_at::double
        end as retrieved_at,
        present(label) as label_cell,
        present(p_disagree) as disagree_cell,
        present(p_neutral) as neutral_cell,
        present(p_agree) as agree_cell
    from batch
),

typed as (
    select
        * replace (
            as_id(comment_id) as comment_id,
            as_id(parent_id) as parent_id,
            as_id(thread_id) as thread_id,
            as_author(author, $missing_marks::varchar[]) as author,
            as_author(parent_author, $missing_marks::varchar[]) as parent_author
        ),
        if(retrieved_at between 1e8 and 4e9, retrieved_at - epoch(created_at), null)
            as capture_delay_seconds,
        as_label(label_cell) as label,
        as_number(disagree_cell) as disagree,
        as_number(neutral_cell) as neutral,
        as_number(agree_cell) as agree,
        disagree + neutral + agree as total
    from cells
)

select
    * exclude (retrieved_at, label_cell, disagree_cell, neutral_cell, agree_cell, disagree, neutral, agree, total),
    coalesce(disagree / total, (label = 0)::double) as p_disagree,
    coalesce(neutral / total, (label = 1)::double) as p_neutral,
    coalesce(agree / total, (label = 2)::double) as p_agree,
    case
        when $has_community and len($communities::varchar[]) > 0
            and not coalesce(list_contains($communities::varchar[], lower(community)), false)
            then 'other_community'
        when not has_time and present(time_cell) is not null then 'created_at'
        when is_rounded(comment_id) then 'comment_id'
        when is_rounded(parent_id) then 'parent_id'
        when is_rounded(thread_id) then 'thread_id'
        when is_rounded(author) then 'author'
        when is_rounded(parent_author) then 'parent_author'
        when label is null and label_cell is not null then 'label'
        -- Three probabilities rounded to two places miss 1 by up to 0.015.
        when coalesce(disagree_cell, neutral_cell, agree_cell) is not null
            and not coalesce(abs(total - 1) <= 0.02 and least(disagree, neutral, agree) >= 0, false)
            then 'p_agree'
    end as fault
from typed
