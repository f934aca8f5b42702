// Running chunks whose worker is the given one, or else has gone silent.
MATCH (c:Chunk {state: 'running'})
WHERE c.worker = $worker OR ($worker IS NULL AND NOT EXISTS {
  MATCH (w:Worker {name: c.worker}) WHERE w.beat >= timestamp() - $silence
})
MATCH (j:Job {number: c.job})
RETURN properties(c) AS chunk, properties(j) AS job;
