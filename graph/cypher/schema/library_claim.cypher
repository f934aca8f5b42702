MERGE (l:Library {only: true})
ON CREATE SET l.id = $library, l.format = $format
RETURN l {.id, .format, .weights, .revision, .jobs, .home} AS library;
