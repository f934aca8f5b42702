MATCH (f:Forgotten)
RETURN f.spellings AS spellings, f.surname AS surname, f.posts AS posts
ORDER BY spellings;
