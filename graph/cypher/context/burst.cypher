MATCH (p:Post)
USING INDEX SEEK p:Post(shooter, time)
WHERE p.shooter = $shooter AND p.time >= $since AND p.time <= $until
RETURN p.key AS key, p.time AS time
ORDER BY time, key
LIMIT $limit;
