RETURN COUNT { () } - COUNT { (:Worker) } AS nodes;
