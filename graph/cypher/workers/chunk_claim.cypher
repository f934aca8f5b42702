// Every change of a chunk's state locks its job first, so that two workers cannot both see it waiting.
MATCH (c:Chunk {key: $key}), (j:Job {number: c.job}) SET j.touched = timestamp();

MATCH (c:Chunk {key: $key}), (j:Job {number: c.job})
WHERE (c.state = 'waiting' AND j.state IN ['queued', 'running']) OR (c.state = 'running' AND c.worker = $worker)
SET c.state = 'running', c.worker = $worker, c.sent = null, c.done = 0,
  j.state = CASE j.state WHEN 'queued' THEN 'running' ELSE j.state END, j.started = coalesce(j.started, timestamp())
RETURN properties(c) AS chunk, properties(j) AS job;
