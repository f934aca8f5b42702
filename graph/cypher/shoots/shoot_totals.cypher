UNWIND $collections AS collection
CALL (collection) {
  MATCH (p:Post {collection: collection})
  RETURN count(p) AS photos, count(p.sure) AS drafts,
    count(CASE WHEN p.sure >= $ready THEN 1 END) AS ready,
    count(CASE WHEN p.sure IS NULL THEN p.caption_state END) AS captioned,
    count(CASE WHEN p.caption_state IN ['accepted', 'edited'] THEN 1 END) AS decided,
    collect(CASE WHEN p.image IS NOT NULL THEN p.ref END)[..3] AS covers
}
RETURN collection, photos, drafts, ready, captioned, decided, covers;
