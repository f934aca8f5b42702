// Run on the database `system`. A database that has failed says why.
SHOW DATABASES YIELD name, home, statusMessage
WHERE (name = toLower($name) OR ($name IS NULL AND home)) AND statusMessage <> ''
RETURN statusMessage AS cause;
