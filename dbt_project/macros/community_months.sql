{# Every community in every month that a lake table publishes, whether or not it has rows there. #}
{% macro community_months(table) %}
    select community, (parse_filename(file, true) || '-01')::date as month
    from glob('publishable/{{ table }}/????-??.parquet')
    cross join (select distinct community from {{ ref('comments') }})
{% endmacro %}
