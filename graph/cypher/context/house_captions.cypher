// The desk's own captions nearest in time, whatever their tags.
CALL () {
  MATCH (p:Post)
  USING INDEX SEEK p:Post(usable, time)
  WHERE p.usable = true AND p.time >= $at
  RETURN p ORDER BY p.usable, p.time LIMIT $limit
  UNION ALL
  MATCH (p:Post)
  USING INDEX SEEK p:Post(usable, time)
  WHERE p.usable = true AND p.time < $at
  RETURN p ORDER BY p.usable DESC, p.time DESC LIMIT $limit
}
RETURN p.key AS key
ORDER BY abs(p.time - $at), key;
