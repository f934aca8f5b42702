CALL () {
  MATCH (e:Event {id: $text}) RETURN e, 0 AS rank
  UNION ALL
  MATCH (e:Event) WHERE $key <> '' AND e.key CONTAINS $key
  RETURN e, CASE e.key WHEN $key THEN 1 ELSE 2 END AS rank
}
RETURN properties(e) AS event, rank
ORDER BY rank, e.size DESC, e.id
LIMIT 6;
