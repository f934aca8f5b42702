// The posts that show what they mean by these aliases. `ref`, a hash, picks a fair sample of each type.
CALL () {
  UNWIND $aliases AS alias
  MATCH (:Alias {key: alias})<-[u:USES]-(p:Post)
  WHERE u.weight >= $firm
  WITH p, u ORDER BY p.ref, u.text
  WITH u.kind AS kind, u.born AS born, collect([p, u])[..$limit] AS sample
  UNWIND sample AS pair
  RETURN pair[0] AS p, pair[1] AS u
  UNION
  UNWIND $chosen AS key
  MATCH (p:Post {key: key})-[u:USES]->(a:Alias)
  WHERE a.key IN $aliases
  RETURN p, u
}
RETURN p.key AS key, p.time AS time, u.kind AS kind, u.fine AS fine, u.born AS born,
  p.tags + COLLECT { MATCH (p)-[:USES]->(a) RETURN a.key ORDER BY a.key } AS company
ORDER BY key, kind, fine;
