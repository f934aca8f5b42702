UNWIND $wordings AS wording
CALL (wording) {
  MATCH (p:Post {wording: wording})
  WITH p LIMIT $least
  RETURN count(*) AS frames
}
WITH wording WHERE frames = $least
RETURN wording;
