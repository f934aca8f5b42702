MATCH (p:Post)
WHERE p.folder IS NOT NULL
RETURN p.folder AS folder, count(*) AS photos;
