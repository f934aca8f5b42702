MATCH (j:Job)
WHERE j.state IN ['queued', 'running']
RETURN j.number AS number;
