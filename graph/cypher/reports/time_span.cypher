// The first and the last date, through the index.
RETURN
  head(COLLECT { MATCH (p:Post) WHERE p.time > $undated RETURN p.time ORDER BY p.time LIMIT 1 }) AS first,
  head(COLLECT { MATCH (p:Post) WHERE p.time > $undated RETURN p.time ORDER BY p.time DESC LIMIT 1 }) AS last;
