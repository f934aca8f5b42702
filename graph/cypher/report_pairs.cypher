// H = f(h,t) / max(f(h), f(t)), where f counts posts. A pair's strength is f(h,t) × H.
// It cannot exceed either f, so only the commonest entities are paired.
MATCH (p:Post)
WHERE p.time >= $since AND p.time < $until AND ($event IS NULL OR p.event = $event)
MATCH (p)-[:MENTIONS]->(e)
WITH e, collect(p) AS posts
ORDER BY size(posts) DESC, e.id LIMIT 4 * $limit
UNWIND posts AS p
WITH p, collect({id: e.id, name: e.name, f: size(posts)}) AS names
UNWIND range(0, size(names) - 2) AS at
UNWIND names[at + 1..] AS tail
WITH names[at] AS head, tail, count(*) AS together
WITH head, tail, together, 1.0 * together / head.f AS h
RETURN head.name AS name, tail.name AS partner, together, round(h, 2) AS h, round(together * h, 1) AS strength,
  head.id AS name_id, tail.id AS partner_id
ORDER BY strength DESC, name_id, partner_id
LIMIT $limit;
