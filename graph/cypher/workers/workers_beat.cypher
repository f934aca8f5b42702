UNWIND $names AS name
MERGE (w:Worker {name: name})
SET w.host = $host, w.queues = $queues, w.beat = timestamp();

MATCH (w:Worker)
WHERE w.name IN $gone OR w.beat < timestamp() - 10 * $silence
DELETE w;

// Those that still work on a job which was cancelled a while ago.
MATCH (c:Chunk {state: 'running'}), (j:Job {number: c.job, state: 'cancelled'})
WHERE c.worker IN $names AND j.ended < timestamp() - $grace
RETURN c.worker AS name;
