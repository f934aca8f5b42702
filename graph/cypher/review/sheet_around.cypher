// A post's place in the order of `sheet`, with the posts before and after it.
// With no event, it is among the library's drafts.
CALL () {
  MATCH (p:Post {event: $event}) RETURN p
  UNION ALL
  UNWIND CASE WHEN $event IS NULL THEN [0] ELSE [] END AS _
  MATCH (p:Post) WHERE p.sure IS NOT NULL RETURN p
}
WITH p ORDER BY p.sure, p.time, p.key
WITH collect(p.ref) AS refs, count(p.sure) AS pending
WITH refs, pending, coalesce(head([at IN range(0, size(refs) - 1) WHERE refs[at] = $ref]), 0) AS at
RETURN at + 1 AS place, size(refs) AS total, pending,
  CASE WHEN at > 0 THEN refs[at - 1] END AS before, refs[at + 1] AS after;
