// The draft that follows a post on its sheet, or else the first that was passed over.
MATCH (this:Post {ref: $ref})
WITH this, coalesce(this.sure * $sign, 0) AS rank
CALL () {
  MATCH (p:Post {event: $event}) RETURN p
  UNION ALL
  MATCH (p:Post {collection: $shoot}) WHERE $event IS NULL RETURN p
  UNION ALL
  UNWIND CASE WHEN $event IS NULL AND $shoot IS NULL THEN [0] ELSE [] END AS _
  MATCH (p:Post) WHERE p.sure >= $least AND p.sure < $below RETURN p
}
WITH p, this, rank WHERE $least <= p.sure < $below AND p <> this
WITH p, [coalesce(p.sure * $sign, 0), p.time, p.key] AS place, [rank, this.time, this.key] AS own
RETURN p.ref AS ref
ORDER BY place < own, place
LIMIT 1;
