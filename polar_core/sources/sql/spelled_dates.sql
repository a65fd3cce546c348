-- Reads `cells.text` as a date in words or with separators, an optional clock and an optional zone.
-- A date such as 03/04/2020 is read both ways, and the caller chooses.
with split as (
    select regexp_extract(
        lower(text),
        '^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(.*?)'
            || '(?:(?:t|,? +|,? at )(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)\s*([ap]m)?'
            || ' ?(?:z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?( \d{4})?)?$',
        ['date', 'clock', 'half', 'sign', 'hours', 'minutes', 'year']
    ) as part
    from cells
),

parts as (
    select
        regexp_replace(part.date || part.year, '(?:(\d)(?:st|nd|rd|th))?[ ,./-]+', '\1 ', 'g') as day,
        try_cast(if(part.clock = '', '00:00', part.clock) as time) as clock,
        to_microseconds(epoch_us(clock))
            + to_hours(case part.half
                when 'am' then -12 * (hour(clock) = 12)::int
                when 'pm' then 12 * (hour(clock) < 12)::int
                else 0
            end)
            - to_minutes(
                if(part.sign = '-', -1, 1) * (60 * ('0' || part.hours)::int + ('0' || part.minutes)::int)
            ) as since_midnight,
        regexp_full_match(day, '\d\d? \d\d? (\d\d|\d{4})') as has_two_readings
    from split
)

select
    since_midnight + case
        when regexp_matches(day, '^\d{4} ') then try_strptime(day, ['%Y %m %d', '%Y %b %d', '%Y %B %d'])
        when regexp_matches(day, '[a-z].* (\d\d|\d{4})$') then try_strptime(replace(day, 'sept ', 'sep '), [
            '%d %b %y', '%d %B %y', '%b %d %y', '%B %d %y', '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y'
        ])
    end as "certain",
    since_midnight + case when has_two_readings then try_strptime(day, ['%d %m %y', '%d %m %Y']) end
        as "day-first",
    since_midnight + case when has_two_readings then try_strptime(day, ['%m %d %y', '%m %d %Y']) end
        as "month-first"
from parts
