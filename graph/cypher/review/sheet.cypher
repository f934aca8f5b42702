// An event's posts, those with a text in their id, title or caption, or all.
// Drafts come first, the least sure before the others.
// The whole library's are read in the order of two indexes, and only as far as the page.
CALL () {
  MATCH (p:Post {event: $event}) RETURN p
  UNION ALL
  UNWIND CASE WHEN $event IS NULL AND $text <> '' THEN [0] ELSE [] END AS _
  MATCH (p:Post) RETURN p
  UNION ALL
  MATCH (p:Post) WHERE p.sure IS NOT NULL
  WITH p ORDER BY p.sure, p.time, p.key LIMIT $drafts
  RETURN p
  UNION ALL
  MATCH (p:Post) WHERE p.time IS NOT NULL AND p.sure IS NULL AND (p.caption_state IS NOT NULL) IN $captioned
  WITH p ORDER BY p.time, p.key LIMIT $others
  RETURN p
}
WITH p WHERE CASE WHEN p.sure IS NULL THEN (p.caption_state IS NOT NULL) IN $captioned ELSE $drafted END
  AND ($text = '' OR any(words IN [p.id, p.title, p.caption] WHERE toLower(words) CONTAINS $text))
RETURN p.key AS key
ORDER BY p.sure, p.time, key
SKIP $skip LIMIT $limit;
