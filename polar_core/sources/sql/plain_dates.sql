-- Reads `cells.text` as a number or as ISO 8601 in UTC, which is nearly all data and is quick.
with numbers as (
    select
        text,
        case
            -- A spreadsheet shows 1584140619 as 1.58414E+09, and saves it so: the time is lost.
            when contains(text, 'E') and length(text) < 14 then null
            when regexp_full_match(text, '\d{1,3}([,. ]\d{3}){3,}')
                then regexp_replace(text, '\D', '', 'g')::double
            else try_cast(replace(text, ',', '.') as double)
        end as number
    from cells
)

select case
    -- Unix time. Between 1973 and 2096 the size of the number tells its unit.
    when number between 1e8 and 4e9 then make_timestamp(round(number * 1e6)::bigint)
    when number between 3e11 and 4e12 then make_timestamp(round(number * 1e3)::bigint)
    when number between 1e14 and 4e15 then make_timestamp(number::bigint)
    when number between 1e17 and 4e18 then make_timestamp(try_cast(text as bigint) // 1000)
    -- A spreadsheet's count of days since 30 December 1899.
    when number between 25569 and 73050 then make_timestamp(round((number - 25569) * 86400)::bigint * 1000000)
    when regexp_full_match(text, '(19|20)\d{6}(T?\d{6}Z?)?')
        then try_strptime(replace(rtrim(text, 'Z'), 'T', ''), ['%Y%m%d', '%Y%m%d%H%M%S'])
    when regexp_full_match(text, '\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?(Z|\+00(:00)?)?)?')
        then try_cast(text as timestamp)
end as "certain"
from numbers
