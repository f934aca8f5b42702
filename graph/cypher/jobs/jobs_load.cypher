MATCH (j:Job)
WHERE ($number IS NULL OR j.number = $number) AND ($shoot IS NULL OR j.shoot = $shoot)
WITH j, COLLECT {
  MATCH (c:Chunk {job: j.number})
  WHERE c.state IS NOT NULL AND c.queue IS NOT NULL AND c.rank IS NOT NULL
  RETURN c
} AS chunks
RETURN j {.number, .kind, .about, .state, .error, .submitted, .started, .ended, .shoot} AS job,
  COUNT { UNWIND chunks AS c UNWIND c.problems AS problem RETURN DISTINCT problem } AS failed,
  COLLECT {
    UNWIND chunks AS c
    WITH c.step AS step, c.state AS state, c.queue AS queue,
      sum(c.size) AS size, sum(c.done) AS done, sum(c.total) AS total, max(c.stage) AS stage
    RETURN {step: step, state: state, queue: queue, size: size, done: done, total: total, stage: stage}
  } AS chunks
ORDER BY job.number;
