MATCH (j:Job {number: $job}) SET j.touched = timestamp();

MATCH (j:Job {number: $job})
WHERE j.state IN ['queued', 'running']
SET j.state = 'cancelled', j.ended = timestamp()
RETURN j.number AS number;
