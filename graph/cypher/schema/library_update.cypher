MATCH (l:Library) SET l += $properties;
