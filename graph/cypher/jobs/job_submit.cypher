MATCH (l:Library)
SET l.counting = true, l.jobs = coalesce(l.jobs, 0) + 1, l.counting = null
CREATE (j:Job {number: l.jobs, state: 'queued', submitted: timestamp(), suspects: []})
SET j += $properties
CREATE (c:Chunk {job: j.number, key: j.number + '-' + $first.key, faults: 0})
SET c += $first.properties
RETURN j.number AS number;
