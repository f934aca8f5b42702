// Only the head of a queue is in the broker, so a new job's first chunks pass an old job's later ones.
MATCH (j:Job)
WHERE j.state IN ['queued', 'running']
CALL (j) {
  MATCH (c:Chunk {job: j.number, state: 'waiting', queue: $queue})
  WHERE c.rank IS NOT NULL
  RETURN c ORDER BY c.job, c.state, c.queue, c.rank LIMIT $head
}
WITH c ORDER BY c.rank, c.job LIMIT $head
WHERE c.sent IS NULL OR c.sent < timestamp() - $lost_after
SET c.sent = timestamp()
RETURN c.key AS key;
