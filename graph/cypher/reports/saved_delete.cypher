MATCH (q:SavedQuery {name: $name})
DELETE q;
