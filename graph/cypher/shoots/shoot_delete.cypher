MATCH (s:Shoot {key: $key})
DELETE s;
