MATCH (e:Event)
WHERE $all OR NOT EXISTS { (:Post {event: e.id}) }
DELETE e;

MATCH (l:Library)
SET l.placed = $placed;
