// The marks go before the posts are read, so that one which changes meanwhile is marked again.
MATCH (l:Library)
SET l.placed = null;

MATCH (p:Unplaced)
WITH p LIMIT $limit
REMOVE p:Unplaced
RETURN count(*) AS done;
