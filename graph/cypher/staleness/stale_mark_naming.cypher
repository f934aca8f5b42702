MATCH (p:Post)
WHERE p.sure IS NOT NULL AND any(text IN $texts WHERE p.draft CONTAINS text)
SET p.stale = randomUUID();
