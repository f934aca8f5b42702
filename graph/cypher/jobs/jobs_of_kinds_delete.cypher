MATCH (j:Job)
WHERE j.kind IN $kinds AND NOT j.state IN ['queued', 'running']
CALL (j) {
  MATCH (c:Chunk {job: j.number})
  WHERE c.state IS NOT NULL AND c.queue IS NOT NULL AND c.rank IS NOT NULL
  DELETE c
}
WITH j, j.number AS number
DELETE j
RETURN number;
