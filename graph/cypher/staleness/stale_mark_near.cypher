MATCH (p:Post {key: $key})
MATCH (other:Post)
USING INDEX SEEK other:Post(time)
WHERE other.time >= $since AND other.time <= $until AND other.sure IS NOT NULL
  AND any(tag IN other.tags WHERE tag IN p.tags)
WITH other, size([tag IN other.tags WHERE tag IN p.tags]) AS shared, abs(other.time - p.time) AS gap
ORDER BY shared DESC, gap, other.key
LIMIT $limit
SET other.stale = randomUUID();
