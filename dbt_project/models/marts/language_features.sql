with months as (
    {{ community_months('language_features') }}
),

features as (
    select *
    from months
    left join {{ source('lake', 'language_features') }} using (community, month)
)

select * replace (coalesce(n_posts, 0) as n_posts, coalesce(n_sampled, 0) as n_sampled)
from features
order by community, month
