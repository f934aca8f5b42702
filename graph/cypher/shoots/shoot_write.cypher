// `wording` is set only where drafts must obey it.
MERGE (s:Shoot {key: $key})
SET s.name = $name, s.label = $label, s.source = $source, s.wording = $wording;
