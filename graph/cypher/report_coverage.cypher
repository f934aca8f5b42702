// A period is the first $digits characters of a date: a year, a month or a day.
MATCH (p:Post)
WHERE p.time >= $since AND p.time < $until AND ($event IS NULL OR p.event = $event)
WITH CASE WHEN p.taken IS NULL THEN 'undated'
    ELSE left(toString(date(datetime({epochSeconds: toInteger(p.time)}))), $digits) END AS period,
  CASE WHEN p.sure IS NULL THEN coalesce(p.caption_state, 'none') ELSE 'draft' END AS state
WITH period, count(*) AS photos,
  count(CASE state WHEN 'human' THEN 1 END) AS human,
  count(CASE state WHEN 'edited' THEN 1 END) AS edited,
  count(CASE state WHEN 'accepted' THEN 1 END) AS accepted,
  count(CASE state WHEN 'draft' THEN 1 END) AS draft,
  count(CASE state WHEN 'none' THEN 1 END) AS none
RETURN period, photos, human, edited, accepted, draft, none,
  round(100.0 * (human + edited + accepted) / photos, 1) AS percent
ORDER BY period DESC
LIMIT $limit;
