MATCH (j:Job {shoot: $shoot})
CALL (j) {
  MATCH (c:Chunk {job: j.number})
  WHERE c.state IS NOT NULL AND c.queue IS NOT NULL AND c.rank IS NOT NULL
  DELETE c
}
WITH j, j.number AS number
DELETE j
RETURN number;
