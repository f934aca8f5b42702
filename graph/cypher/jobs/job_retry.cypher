// What has failed or left something out runs again, and so does each turn that comes after it.
MATCH (j:Job {number: $job}) SET j.touched = timestamp();

MATCH (j:Job {number: $job})
WHERE NOT j.state IN ['queued', 'running']
MATCH (c:Chunk {job: $job})
WHERE c.state IS NOT NULL AND c.queue IS NOT NULL AND c.rank IS NOT NULL
WITH j, collect(c) AS chunks
WITH j, chunks, [c IN chunks WHERE c.state <> 'done' OR c.problems <> []] AS open
WHERE open <> []
WITH j, chunks, open, reduce(turn = open[0].turn, c IN open | CASE WHEN c.turn < turn THEN c.turn ELSE turn END) AS first
SET j.state = 'queued', j.ended = null, j.error = null, j.suspects = []
FOREACH (c IN open + [c IN chunks WHERE c.turn > first AND c.items IS NULL] |
  SET c.state = CASE WHEN c.state = 'running' THEN 'running' ELSE 'held' END,
    c.faults = 0, c.sent = null, c.problems = null, c.messages = null)
RETURN j.number AS number;
