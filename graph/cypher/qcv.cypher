// Quantified Collective Validation (Lu et al., section 4.2).
// $entities lists the candidates. $slots[s] lists that slot's options as [entity index or -1, prior].
// f counts the distinct posts of the context, reached by post key and never through an entity.
WITH size($entities) AS n
WITH n, COLLECT {
  UNWIND $posts AS key
  MATCH (:Post {key: key})-[:MENTIONS]->(e)
  WHERE e.id IN $entities
  RETURN e.id
} AS mentions, COLLECT {
  UNWIND $posts AS key
  MATCH (head)-[c:CO_OCCURS]->(tail)
  USING INDEX c:CO_OCCURS(post)
  WHERE c.post = key AND $index[head.id] IS NOT NULL AND $index[tail.id] IS NOT NULL
  UNWIND [$index[head.id] * n + $index[tail.id], $index[tail.id] * n + $index[head.id]] AS cell
  WITH cell, count(*) AS together
  RETURN [cell, together]
} AS pairs
WITH n, pairs, [id IN $entities | size([mention IN mentions WHERE mention = id])] AS f
// Equation 1, as a flat n-by-n table: H = f(h, t) / max(f(h), f(t)).
WITH n, f, [row IN range(0, n - 1) | [pair IN pairs WHERE pair[0] / n = row]] AS rows
WITH n, f, [cell IN range(0, n * n - 1) | coalesce(head([
  pair IN rows[cell / n] WHERE pair[0] = cell |
  toFloat(pair[1]) / CASE WHEN f[cell / n] > f[cell % n] THEN f[cell / n] ELSE f[cell % n] END
]), 0.0)] AS h
// Equation 2, one slot at a time. A partial choice is [entities chosen, score, summed frequency].
WITH reduce(beam = [[[], 0.0, 0]], slot IN range(0, size($slots) - 1) | COLLECT {
  UNWIND beam AS partial
  UNWIND $slots[slot] AS option
  WITH partial, option[0] AS e, option[1] AS prior
  WHERE e < 0 OR (
    NOT e IN partial[0]
    AND none(ban IN $banned[slot] WHERE ban[0] = e AND partial[0][ban[1]] = ban[2])
  )
  WITH partial[0] + e AS chosen,
    partial[1] + prior + CASE WHEN e < 0 THEN 0.0 ELSE
      $coherence * reduce(sum = 0.0, other IN partial[0] | sum + CASE WHEN other < 0 THEN 0.0 ELSE h[other * n + e] END)
    END AS score,
    partial[2] + CASE WHEN e < 0 THEN 0 ELSE f[e] END AS frequency
  RETURN [chosen, score, frequency]
  ORDER BY round(score, 9) DESC, frequency DESC, chosen
  LIMIT $width
}) AS beam
RETURN beam[0][0] AS chosen, beam[0][1] AS score;
