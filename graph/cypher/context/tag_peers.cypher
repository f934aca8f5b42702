// For each tag, the captions nearest in time that carry it, however long ago. Copies of one count once.
UNWIND $tags AS tag
CALL (tag) {
  MATCH ()-[t:TAGGED]->()
  USING INDEX SEEK t:TAGGED(tag, written, post)
  WHERE t.tag = tag AND t.written >= $at AND t.post IS NOT NULL
  RETURN t.post AS key, t.written AS time
  ORDER BY t.tag, t.written, t.post
  LIMIT $read
  UNION ALL
  MATCH ()-[t:TAGGED]->()
  USING INDEX SEEK t:TAGGED(tag, written, post)
  WHERE t.tag = tag AND t.written < $at AND t.post IS NOT NULL
  RETURN t.post AS key, t.written AS time
  ORDER BY t.tag DESC, t.written DESC, t.post DESC
  LIMIT $read
}
MATCH (p:Post {key: key})
WHERE p.language = 'en' AND coalesce(p.caption_state, '') <> 'accepted'
WITH tag, p.story AS story, min(key) AS key, min(abs(time - $at)) AS gap
ORDER BY gap, story
RETURN tag, collect([story, key])[..$limit] AS peers;
