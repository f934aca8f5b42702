// The posts whose captions were accepted together, and have not been changed since.
MATCH (p:Post {story: $group, caption_state: 'accepted'})
RETURN p.key AS key
ORDER BY key;
