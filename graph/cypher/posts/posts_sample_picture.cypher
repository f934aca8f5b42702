// The latest photo with a picture, and if possible one that has no caption.
MATCH (p:Post)
WHERE p.image IS NOT NULL
RETURN p.key AS key
ORDER BY p:Captioned, p.time DESC, p.key
LIMIT 1;
