// One tagged post for each distinct first sentence. A story is a hash, so its order is a fixed shuffle.
MATCH (p:Captioned)
WHERE p.usable AND (p)-[:TAGGED]->()
WITH p.story AS story, min(p.key) AS key
RETURN key, story
ORDER BY story
LIMIT $limit;
