// Which of these entities some visible caption or title has named.
UNWIND $ids AS id
MATCH (e:Entity {id: id})
WHERE EXISTS { MATCH (e)<-[:MENTIONS]-(p) WHERE NOT p.story IN $hidden }
RETURN id;
