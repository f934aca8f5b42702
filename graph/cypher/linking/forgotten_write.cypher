MATCH (f:Forgotten)
WHERE any(spelling IN f.spellings WHERE spelling IN $spellings)
DELETE f;

UNWIND $people AS person
CREATE (f:Forgotten)
SET f = person;
