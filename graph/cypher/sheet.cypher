// An event's posts, or with none given all. Drafts come first, the least sure before the others.
CALL () {
  MATCH (p:Post {event: $event}) RETURN p
  UNION ALL
  UNWIND CASE WHEN $event IS NULL THEN [0] ELSE [] END AS _
  MATCH (p:Post) RETURN p
}
WITH p
WHERE ($id IS NULL OR p.id = $id) AND CASE $show
  WHEN 'drafts' THEN p.sure IS NOT NULL
  WHEN 'uncaptioned' THEN p.sure IS NULL AND p.caption_state IS NULL
  WHEN 'captioned' THEN p.sure IS NULL AND p.caption_state IS NOT NULL
  ELSE true END
RETURN p.key AS key
ORDER BY p.sure, p.time, key
SKIP $skip LIMIT $limit;
