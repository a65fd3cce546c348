-- Gives `cells.time`, the parsed form of `cells.text`, or the epoch where it cannot be a real time.
select case
    -- For "unknown", programs write the year 1 or 9999, or their day zero in some time zone.
    when time < date '1800-01-01' or time >= date '2100-01-01'
        or time between date '1899-12-29' and date '1900-01-02'
        or time between date '1969-12-31' and date '1970-01-02'
        then timestamp 'epoch'
    when time is not null then time
    -- A number outside every unit's range, such as 0 or -1, or a date such as 0000-00-00 or
    -- 1/0/1900 that exists in no order.
    when regexp_full_match(text, '-?\d+(\.\d+)?')
        or (regexp_matches(text, '^\d{4}-\d\d-\d\d($|[ T])') and try_cast(text[:10] as date) is null)
        or (
            regexp_matches(text, '^\d\d?[/.-]\d\d?[/.-]\d{4}\b')
            and try_strptime(
                regexp_replace(text, '(?s)^(\d+)\D(\d+)\D(\d+).*', '\1 \2 \3'), ['%d %m %Y', '%m %d %Y']
            ) is null
        )
        or regexp_matches(text, '^(0000|0001|9999)-')
        then timestamp 'epoch'
end
from cells
