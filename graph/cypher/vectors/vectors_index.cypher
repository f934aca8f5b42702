CREATE VECTOR INDEX embedding IF NOT EXISTS FOR (n:Embedded) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: $width, `vector.similarity_function`: 'cosine'}};
