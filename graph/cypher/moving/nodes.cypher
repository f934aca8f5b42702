MATCH (n)
WHERE NOT n:Library AND any(name IN keys(n) WHERE any(one IN [] + n[name] WHERE toStringOrNull(one) CONTAINS $mark))
RETURN elementId(n) AS id, properties(n) AS properties;
