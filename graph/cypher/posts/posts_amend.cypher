UNWIND $posts AS row
MATCH (p:Post {key: row.key})
SET p += row.properties;
