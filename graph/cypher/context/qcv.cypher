// Quantified Collective Validation (Lu et al., section 4.2): extend partial choices over some slots.
// $job.entities lists the n candidates, and the index n stands for an empty slot.
// $job.slots[s] lists a slot's options as [index, prior, bans], and a ban is [earlier slot, index].
// A choice is [indexes so far, score, summed frequency].
// Planning takes longer than a hundred runs, so the hints fix one plan, and the arguments come as one
// map: Neo4j would plan anew for each order of size of a list parameter.
CYPHER replan=skip
WITH size($job.entities) AS n, COLLECT {
  UNWIND $job.entities AS id
  OPTIONAL MATCH (e:Entity {id: id})
  USING INDEX SEEK e:Entity(id)
  RETURN coalesce(e, id)
} AS candidates
// The context is reached by post key and never through an entity, which may be a hub.
CALL (candidates) {
  UNWIND $job.posts AS key
  MATCH (p:Post {key: key})-[:MENTIONS]->(e)
  USING INDEX SEEK p:Post(key)
  WHERE e IN candidates
  WITH key, collect(DISTINCT e) AS named
  RETURN collect(named) AS mentions, collect(CASE WHEN size(named) > 1 THEN key END) AS paired
}
CALL (n, candidates, paired) {
  UNWIND paired AS key
  MATCH (head)-[c:CO_OCCURS]->(tail)
  USING INDEX SEEK c:CO_OCCURS(post)
  WHERE c.post = key AND head IN candidates AND tail IN candidates
  WITH head, tail, count(*) AS together
  RETURN collect([
    [i IN range(0, n - 1) WHERE candidates[i] = head][0],
    [i IN range(0, n - 1) WHERE candidates[i] = tail][0],
    together
  ]) AS pairs
}
WITH n, pairs, [e IN candidates | size([named IN mentions WHERE e IN named])] + 0 AS f
// Equation 1, as a table: H = f(h, t) / max(f(h), f(t)).
WITH n, f, [a IN range(0, n) | [pair IN pairs WHERE a IN pair[..2] | [pair[0] + pair[1] - a, pair[2]]]] AS partners
WITH n, f, [a IN range(0, n) | [b IN range(0, n) |
  reduce(h = 0.0, partner IN [partner IN partners[a] WHERE partner[0] = b] |
    h + $job.coherence * partner[1] / CASE WHEN f[a] > f[b] THEN f[a] ELSE f[b] END)
]] AS h
// Equation 2, one slot at a time.
UNWIND reduce(choices = $job.choices, slot IN $job.slots |
  reduce(extended = [], option IN slot | extended + [
    choice IN choices
    WHERE option[0] = n OR (NOT option[0] IN choice[0] AND none(ban IN option[2] WHERE choice[0][ban[0]] = ban[1])) |
    [
      choice[0] + option[0],
      reduce(score = choice[1] + option[1], other IN choice[0] | score + h[option[0]][other]),
      choice[2] + f[option[0]]
    ]
  ])
) AS choice
RETURN choice
ORDER BY toInteger(choice[1] * 1e9 + 0.5) DESC, choice[2] DESC, choice[0]
LIMIT $keep;
