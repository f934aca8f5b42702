// A post's place in the order of `sheet`, with the posts before and after it, and the next draft to review.
// With no event and no shoot, it is among the library's drafts.
OPTIONAL MATCH (this:Post {ref: $ref})
CALL () {
  MATCH (p:Post {event: $event}) RETURN p, p.sure AS sure
  UNION ALL
  MATCH (p:Post {collection: $shoot}) WHERE $event IS NULL RETURN p, p.sure AS sure
  UNION ALL
  UNWIND CASE WHEN $event IS NULL AND $shoot IS NULL THEN [0] ELSE [] END AS _
  MATCH (p:Post) WHERE p.sure >= $least AND p.sure < $below RETURN p, p.sure AS sure
}
WITH this, p, sure WHERE p = this OR CASE WHEN sure IS NULL THEN NOT $levelled ELSE $least <= sure < $below END
WITH p, sure, p = this AS own ORDER BY sure * $sign, p.time, p.key
WITH collect(p) AS posts, collect(own) AS owns, count(sure) AS pending
WITH posts, pending, head([at IN range(0, size(owns) - 1) WHERE owns[at]]) AS found
WITH posts, pending, found, coalesce(found, -1) AS at
RETURN coalesce(found, 0) + 1 AS place, size(posts) AS total, pending,
  CASE WHEN at > 0 THEN posts[at - 1].ref END AS before, posts[at + 1].ref AS after;
