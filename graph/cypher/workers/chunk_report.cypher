MATCH (c:Chunk {key: $key}), (j:Job {number: c.job}) SET j.touched = timestamp();

MATCH (c:Chunk {key: $key, state: 'running', worker: $worker}), (j:Job {number: c.job})
SET c += $chunk
WITH j, j.state IN ['queued', 'running'] AS active
SET j += CASE WHEN active THEN $job ELSE {} END, j.suspects = j.suspects + $suspects
SET j.ended = CASE WHEN j.state = 'failed' THEN coalesce(j.ended, timestamp()) ELSE j.ended END
RETURN active;
