MATCH (p:Post)
WHERE NOT p:Captioned
RETURN p.key AS key
ORDER BY p.time, key;
