// A chunk's key comes from its content, so a step that runs twice adds it once.
MATCH (j:Job {number: $job}) SET j.touched = timestamp();

UNWIND $chunks AS row
MERGE (c:Chunk {key: $job + '-' + row.key})
ON CREATE SET c.job = $job, c.faults = 0, c += row.properties;

MATCH (c:Chunk {key: $replaced}) DELETE c;
