MATCH (l:Library)
RETURN l {.id, .format, .weights, .revision, .jobs} AS library;
