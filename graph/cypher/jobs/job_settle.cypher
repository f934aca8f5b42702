// Once nothing of a job waits or runs, its next turn begins. With no turn left, it is done.
MATCH (j:Job {number: $job}) SET j.touched = timestamp();

MATCH (j:Job {number: $job})
WHERE j.state IN ['queued', 'running'] AND NOT EXISTS {
  MATCH (c:Chunk {job: $job})
  WHERE c.state IN ['waiting', 'running'] AND c.queue IS NOT NULL AND c.rank IS NOT NULL
}
OPTIONAL MATCH (c:Chunk {job: $job, state: 'held'})
WHERE c.queue IS NOT NULL AND c.rank IS NOT NULL
WITH j, min(c.turn) AS turn, collect(c) AS held
FOREACH (c IN [c IN held WHERE c.turn = turn] | SET c.state = 'waiting')
WITH j WHERE turn IS NULL
SET j.state = 'done', j.ended = timestamp();
