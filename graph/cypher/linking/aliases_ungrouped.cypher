MATCH (a:Ungrouped)
WITH a LIMIT $limit
WITH DISTINCT a.stem AS stem
MATCH (a:Alias {stem: stem})
RETURN stem, collect({key: a.key, reading: a.reading, linked: a.linked}) AS aliases;
