-- Which camp is called +1 is arbitrary, so each month's camps are turned to agree with user_sides.
{% set partitions = ['camp', 'camp_discrete', 'camp_frustration', 'camp_alignment'] %}

with sides as (
    select community, author, camp * confidence as side
    from {{ source('lake', 'user_sides') }}
),

orientations as (
    select
        community,
        month,
        {% for partition in partitions -%}
        -- Whole numbers add up alike in any order.
        if(sum(({{ partition }} * side * 1e6)::bigint) < 0, -1, 1) as {{ partition }},
        {% endfor %}
    from {{ source('lake', 'user_camps') }}
    left join sides using (community, author)
    group by all
)

select camps.* replace (
    {% for partition in partitions -%}
    camps.{{ partition }} * orientations.{{ partition }} as {{ partition }},
    {% endfor %}
)
from {{ source('lake', 'user_camps') }} as camps
inner join orientations using (community, month)
order by community, month, author
