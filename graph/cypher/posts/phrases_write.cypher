// The caption may have changed since it was read, and may have lost a forgotten name.
UNWIND $rows AS row
MATCH (p:Post {key: row[0]})
WHERE p.story = row[1]
SET p.phrases = row[2];
