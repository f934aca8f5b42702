// The revision changes with anything that could change a draft.
MATCH (l:Library)
WHERE $always OR EXISTS { (:Unlinked) } OR EXISTS { (:Unweighed) } OR EXISTS { (:Loose) }
SET l.revision = randomUUID();
