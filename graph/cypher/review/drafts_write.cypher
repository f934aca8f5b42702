// A draft is a property and nothing more: it never feeds the graph. One that awaits review has `sure`.
UNWIND $rows AS row
MATCH (p:Post {key: row[0]})
SET p.draft = row[1], p.leans = row[3],
  p.sure = CASE WHEN NOT coalesce(p.caption_state, '') IN ['accepted', 'edited'] THEN row[2] END
REMOVE p:Leaning
FOREACH (_ IN CASE WHEN row[3] IS NULL THEN [] ELSE [1] END | SET p:Leaning);
