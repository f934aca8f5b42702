MATCH (w:Worker)
WHERE w.beat >= timestamp() - $silence
RETURN w.name AS name, w.host AS host, w.queues AS queues
ORDER BY name;
