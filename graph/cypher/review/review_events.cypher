// The latest events first: those with drafts to review, or all.
CALL () {
  UNWIND CASE WHEN $pending THEN [0] ELSE [] END AS _
  MATCH (p:Post)
  WHERE p.sure IS NOT NULL
  WITH DISTINCT p.event AS id
  MATCH (e:Event {id: id})
  RETURN e
  UNION ALL
  UNWIND CASE WHEN $pending THEN [] ELSE [0] END AS _
  MATCH (e:Event)
  RETURN e
}
WITH e WHERE e.key CONTAINS $key
WITH e ORDER BY e.end DESC, e.id SKIP $skip LIMIT $limit
CALL (e) {
  MATCH (p:Post {event: e.id})
  RETURN count(p.sure) AS pending,
    count(CASE WHEN p.sure < $doubtful THEN 1 END) AS doubtful,
    count(CASE WHEN p.sure IS NULL THEN p.caption_state END) AS captioned,
    collect(CASE WHEN p.image IS NOT NULL THEN p.ref END)[..3] AS covers
}
RETURN properties(e) AS event, pending, doubtful, captioned, covers
ORDER BY e.end DESC, e.id;
