// H = f(h,t) / max(f(h), f(t)), where f counts posts. A pair's strength is f(h,t) × H.
// That cannot exceed either f, so only the commonest entities are paired: four for each row.
MATCH (p:Post)
WHERE p.time >= $since AND p.time < $until AND ($event IS NULL OR p.event = $event)
MATCH (p)-[:MENTIONS]->(e)
WITH e, collect(p) AS posts
ORDER BY size(posts) DESC, e.id LIMIT 4 * $limit
WITH collect(e) AS entities, collect(posts) AS lists
CALL (lists) {
  UNWIND range(0, size(lists) - 1) AS rank
  UNWIND lists[rank] AS p
  WITH p, collect(rank) AS ranks
  UNWIND range(0, size(ranks) - 2) AS at
  UNWIND ranks[at + 1..] AS tail
  RETURN ranks[at] AS head, tail, count(*) AS together
}
WITH entities[head] AS a, entities[tail] AS b, together, 1.0 * together / size(lists[head]) AS h
ORDER BY together * h DESC, head, tail LIMIT $limit
RETURN a.name AS name, b.name AS partner, together, round(h, 2) AS h, round(together * h, 1) AS strength,
  a.id AS name_id, b.id AS partner_id;
