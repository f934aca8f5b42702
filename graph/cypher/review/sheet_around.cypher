// A post's place in the order of `sheet`, with the posts before and after it, and the next draft to review.
// With no event and no shoot, it is among the library's drafts.
CALL () {
  MATCH (p:Post {event: $event}) RETURN p
  UNION ALL
  MATCH (p:Post {collection: $shoot}) WHERE $event IS NULL RETURN p
  UNION ALL
  UNWIND CASE WHEN $event IS NULL AND $shoot IS NULL THEN [0] ELSE [] END AS _
  MATCH (p:Post) WHERE p.sure >= $least AND p.sure < $below RETURN p
}
WITH p WHERE p.ref = $ref OR CASE WHEN p.sure IS NULL THEN NOT $levelled ELSE $least <= p.sure < $below END
WITH p ORDER BY p.sure * $sign, p.time, p.key
WITH collect(p) AS posts, count(p.sure) AS pending
WITH posts, pending, head([at IN range(0, size(posts) - 1) WHERE posts[at].ref = $ref]) AS found
WITH posts, pending, found, coalesce(found, -1) AS at
RETURN coalesce(found, 0) + 1 AS place, size(posts) AS total, pending,
  CASE WHEN at > 0 THEN posts[at - 1].ref END AS before, posts[at + 1].ref AS after;
