MATCH (:Entity {id: $id})<-[:ALIAS_OF]-()<-[:USES]-(p:Post)
RETURN DISTINCT p.key AS key
LIMIT $limit;
