MATCH (e:Event {id: $event})
SET e.name = $name, e.key = $key;
