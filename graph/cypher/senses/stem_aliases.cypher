MATCH (a:Alias {stem: $stem})
WHERE a.reading IS NOT NULL
RETURN a.key AS key ORDER BY key;
