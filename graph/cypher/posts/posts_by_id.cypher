UNWIND $ids AS id
CALL (id) {
  MATCH (p:Post {id: id}) RETURN p
  UNION
  MATCH (p:Post {key: id}) RETURN p
}
RETURN id, p.key AS key, p.collection AS collection
ORDER BY key;
