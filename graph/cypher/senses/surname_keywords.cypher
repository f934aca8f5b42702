// For each surname that is also a keyword: whom the captions that carry it name in full, and how many do.
UNWIND $surnames AS surname
MATCH (:Hashtag {key: surname})
MATCH (e {kind: 'Person'})<-[:ALIAS_OF]-(:Alias {surname: surname})<-[:USES]-(p:Post)
WHERE surname IN p.tags
RETURN surname, e.id AS id, count(DISTINCT p.story) AS captions;
