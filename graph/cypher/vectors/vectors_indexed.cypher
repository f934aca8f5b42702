SHOW VECTOR INDEXES YIELD name WHERE name = 'embedding';
