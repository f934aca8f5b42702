MATCH (l:Library)
RETURN coalesce(l.placed = COUNT { (:Post) }, false) AND COUNT { (:Unplaced) } = 0 AS current,
  COUNT { (:Unlinked) } > 0 AS loading;
