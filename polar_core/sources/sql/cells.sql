-- How one cell of text is read. Each macro gives NULL for an empty cell.

-- What R, pandas, SQL clients and spreadsheets write for a missing number or id.
create macro present(cell) as case
    when strlen(cell) > 4 then cell
    when lower(cell) not in ('', 'na', 'n/a', '#n/a', 'nan', 'nat', 'none', 'null', '<na>', '\n') then cell
end;

create macro as_number(cell) as case
    when cell like '%\%' escape '\' then try_cast(replace(rtrim(cell, '% '), ',', '.') as double) / 100
    else try_cast(replace(cell, ',', '.') as double)
end;

-- A data frame writes 44 as 44.0, and R writes 100000 as 1e+05. An id such as 1e18 is base 36.
-- From 1e11 up, spreadsheets and JSON writers drop digits in front of an exponent. From 2^53 up,
-- a double cannot hold every integer. as_id gives NUL for such a cell, for is_rounded to find.
create macro as_id(cell) as case
    when not (contains(cell, '.') or contains(cell, '+') or contains(cell, ',')) then cell
    when regexp_full_match(cell, '-?\d([.,]\d+[eE]\+?|[eE]\+)\d+') then if(
        abs(as_number(cell)) < 1e11, as_number(cell)::bigint::varchar, chr(0)
    )
    when regexp_full_match(cell, '-?\d+([.,]00?|\.0000+)') then if(
        abs(as_number(cell)) < 2 ** 53, regexp_replace(cell, '[.,]0+$', ''), chr(0)
    )
    else cell
end;
create macro is_rounded(id) as id = chr(0);

create macro as_community(cell) as
    nfc_normalize(nullif(if(contains(cell, '/'), regexp_replace(cell, '^/?r/', ''), cell), ''));

-- "None" and "N/A" can be whole replies.
create macro unless_missing(cell, missing_marks) as case
    when strlen(cell) > 4 or cell in ('None', 'N/A') then cell
    when not list_contains(missing_marks, cell) then cell
end;

-- One node for all the nameless would join strangers, so they get no name at all.
create macro as_author(cell, missing_marks) as case
    when lower(cell) in ('', '[deleted]', '[removed]', '[unavailable]') then null
    when cell in ('#NAME?', '#REF!', '#VALUE!', '#N/A') or list_contains(missing_marks, cell) then null
    else nfc_normalize(as_id(cell))
end;

create macro as_text(cell) as
    nullif(case when contains(cell, chr(0)) then replace(cell, chr(0), '') else cell end, '');

-- A text without what saving it on another system changes: line ends and the form of accents.
create macro comparable(body) as nfc_normalize(replace(body, chr(13), ''));

-- False for a blank text, and for a notice that replaces a removed one: "[deleted]",
-- "[ Removed by Reddit ... ]", which can contain a link, or the signature of the tool Redact.
create macro has_text(body) as case
    when body is null or regexp_matches(
        body,
        '^\s*(\\?\[ ?(deleted|removed|unavailable)( by ([^\[\]]|\[[^\[\]]*\])*)? ?\\?\])?\s*$',
        'i'
    ) then false
    when contains(body, '[Redact]') or contains(body, '.dev') then not regexp_matches(
        body,
        '(^|\n)\s*\*This post was mass deleted and anonymized with \[Redact\]'
            || '|(-- mass edited|this message was mass deleted/edited) with (https://)?redact\.dev\W*$'
    )
    else true
end;

create macro join_title(title, body) as if(
    has_text(body), concat_ws(e'\n\n', if(has_text(title), title, null), body), coalesce(title, '')
);

-- Reddit posts a subreddit's removal notices under the account SUBREDDIT-ModTeam.
create macro is_bot_name(name, bots) as
    coalesce(list_contains(bots, lower(name)) or ends_with(lower(name), '-modteam'), false);

create macro as_label(cell) as case
    when as_number(cell) in (0, 1, 2) then as_number(cell)::bigint
    when lower(cell) in ('disagree', 'disagreement') then 0
    when lower(cell) = 'neutral' then 1
    when lower(cell) in ('agree', 'agreement') then 2
end;

-- SHA-256 behind a secret prefix, cut to 64 bits. With no prefix, the name stays. Letter case
-- counts, since outside Reddit Ann and ann can be two people.
create macro pseudonym(name, prefix) as if(prefix is null, name, 'p' || left(sha256(prefix || name), 16));

-- The pseudonyms of a name as a text could spell it: in lower case, without accents,
-- separators, u/, #1234 or @server, and each part of a name that contains spaces.
-- A form with a digit is never a word.
-- They are joined by spaces, since a column of lists takes several times as long to build.
create macro hash_name_forms(name, prefix) as case
    -- The first two cases are fast paths for the last.
    when name is null or regexp_full_match(name, '[\w-]*\d[\w-]*') then null
    when regexp_full_match(name, '[_-]*[A-Za-z][\w-]*')
        then pseudonym(replace(replace(lower(name), '_', ''), '-', ''), prefix)
    else array_to_string([
        pseudonym(form, prefix)
        for form in list_transform(
            if(contains(name, ' '), [name] || string_split(name, ' '), [name]),
            lambda part: regexp_replace(
                strip_accents(lower(part)), '^/?u(ser)?/|#\d+$|\b@.*|[^\pL\pN]', '', 'g'
            )
        )
        if regexp_full_match(form, '\pL+')
    ], ' ')
end;
