// How many posts of a window are tagged with exactly these people.
MATCH (p:Post)
WHERE p.cast = $cast AND p.time >= $since AND p.time <= $until
WITH p LIMIT $limit
RETURN count(*) AS frames;
