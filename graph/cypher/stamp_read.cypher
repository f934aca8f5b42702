OPTIONAL MATCH (l:Library)
RETURN l.id AS library, l.format AS format, l.weights AS weights, l.revision AS revision, l.jobs AS jobs,
  COUNT { () } - COUNT { (:Worker) } AS nodes;
