OPTIONAL MATCH (l:Library)
RETURN l.id AS library, l.format AS format, l.weights AS weights, COUNT { () } AS nodes;
