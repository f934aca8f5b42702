MATCH (f:Forgotten)
RETURN f.spellings AS spellings, f.lengths AS lengths, f.surname AS surname, f.posts AS posts
ORDER BY spellings;
