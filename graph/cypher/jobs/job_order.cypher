MATCH (j:Job {number: $job})
SET j.order = $order;
