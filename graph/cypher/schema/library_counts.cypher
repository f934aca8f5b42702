RETURN COUNT { (:Post) } AS posts,
       COUNT { (:Captioned) } AS captioned,
       COUNT { (:Hashtag) } AS hashtags,
       COUNT { (:Entity) } AS entities,
       COUNT { ()-[:CO_OCCURS]->() } AS co_occurrences,
       COUNT { (:Resource) } AS resources,
       COUNT { (:Roster) } AS rosters;
