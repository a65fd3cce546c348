with months as (
    {{ community_months('polarization_scores') }}
),

weightings as (
    select unnest(['continuous', 'discrete']) as weights
),

scores as (
    select *
    from months
    cross join weightings
    left join {{ source('lake', 'polarization_scores') }} using (community, month, weights)
    left join {{ source('lake', 'pooled_alignment') }} using (community, month, weights)
)

select * replace (
    coalesce(n_replies, 0) as n_replies,
    coalesce(n_users, 0) as n_users,
    coalesce(n_edges, 0) as n_edges,
    coalesce(verdict, 'too_little_data') as verdict,
    if(n_replies is null, 'The month has no usable replies.', note) as note
)
from scores
order by community, month, weights
