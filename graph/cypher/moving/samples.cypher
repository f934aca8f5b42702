// For each folder of this name that holds photos or records, some of their paths within it.
MATCH (p:Post)
UNWIND [path IN p.paths WHERE path CONTAINS $folder] AS path
WITH path, split(path, $folder) AS parts
UNWIND range(1, size(parts) - 1) AS at
WITH path, reduce(above = '', part IN parts[..at] | above + part + $folder) AS above
RETURN above, collect(substring(path, size(above)))[..20] AS within;
