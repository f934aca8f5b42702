// The posts of an event or a shoot, those with a text in their id, title or caption, or all.
// Unless the order is by time, drafts come first. `$sign` is 1 for the least sure first, and -1 for the surest.
// The whole library's are read in the order of two indexes, and only as far as the page.
CALL () {
  MATCH (p:Post {event: $event}) RETURN p
  UNION ALL
  MATCH (p:Post {collection: $shoot}) WHERE $event IS NULL RETURN p
  UNION ALL
  UNWIND CASE WHEN $event IS NULL AND $shoot IS NULL AND $text <> '' THEN [0] ELSE [] END AS _
  MATCH (p:Post) RETURN p
  UNION ALL
  MATCH (p:Post) WHERE p.sure >= $least AND p.sure < $below
  WITH p ORDER BY p.sure, p.time, p.key LIMIT $drafts
  RETURN p
  UNION ALL
  MATCH (p:Post) WHERE p.time IS NOT NULL AND p.sure IS NULL AND (p.caption_state IS NOT NULL) IN $captioned
  WITH p ORDER BY p.time, p.key LIMIT $others
  RETURN p
}
WITH p
WHERE CASE WHEN p.sure IS NULL THEN (p.caption_state IS NOT NULL) IN $captioned
    ELSE $drafted AND $least <= p.sure < $below END
  AND ($text = '' OR any(words IN [p.id, p.title, p.caption] WHERE toLower(words) CONTAINS $text))
RETURN p.key AS key
ORDER BY p.sure * $sign, p.time, key
SKIP $skip LIMIT $limit;
