MATCH (l:Library)
RETURN l {.id, .format, .weights, .revision, .jobs, .home} AS library;
