RETURN COUNT { (:Post) } AS posts, COUNT { MATCH (p:Post) WHERE p.sure IS NOT NULL } AS pending;
