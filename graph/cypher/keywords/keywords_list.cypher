// The commonest keywords, each with its usual spelling and the entity of each mention in one post that has it.
MATCH (h:Hashtag)
WHERE h.key CONTAINS $part
WITH h, COUNT { (h)<-[:TAGGED]-() } AS photos
ORDER BY photos DESC, h.key LIMIT $limit
CALL (h) {
  MATCH (h)<-[t:TAGGED]-(p)
  WITH t, p LIMIT 20
  WITH t.text AS text, count(*) AS uses, min(p.key) AS post
  RETURN text, post ORDER BY uses DESC, text STARTS WITH '#', text LIMIT 1
}
RETURN h.key AS key, text, photos, post
ORDER BY photos DESC, key;
