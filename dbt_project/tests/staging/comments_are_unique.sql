select community, count(*) as n_copies
from {{ ref('comments') }}
group by community, comment_id
having n_copies > 1 or comment_id is null or community is null
