MATCH (:Entity {id: $id})<-[:ALIAS_OF]-()<-[:USES]-(p:Post)
WHERE $id IN p.links
RETURN DISTINCT p.key AS key
LIMIT $limit;
