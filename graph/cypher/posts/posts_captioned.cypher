MATCH (p:Captioned)
WHERE p.usable
RETURN p.key AS key
ORDER BY key;
