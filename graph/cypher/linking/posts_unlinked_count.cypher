RETURN COUNT { (:Unlinked) } AS count;
