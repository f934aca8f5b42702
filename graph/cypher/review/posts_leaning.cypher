// The posts whose last draft had one of these decided captions in its context.
MATCH (p:Leaning)
WHERE any(key IN p.leans WHERE key IN $keys)
RETURN p.key AS key
ORDER BY key;
