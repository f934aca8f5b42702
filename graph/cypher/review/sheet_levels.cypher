// How many drafts of an event, a shoot or the library are at each level.
CALL () {
  MATCH (p:Post {event: $event}) RETURN p
  UNION ALL
  MATCH (p:Post {collection: $shoot}) WHERE $event IS NULL RETURN p
  UNION ALL
  UNWIND CASE WHEN $event IS NULL AND $shoot IS NULL THEN [0] ELSE [] END AS _
  MATCH (p:Post) WHERE p.sure IS NOT NULL RETURN p
}
RETURN count(CASE WHEN p.sure < $check THEN 1 END) AS doubtful,
  count(CASE WHEN $check <= p.sure < $ready THEN 1 END) AS check,
  count(CASE WHEN p.sure >= $ready THEN 1 END) AS ready;
