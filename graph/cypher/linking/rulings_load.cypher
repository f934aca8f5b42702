MATCH (r:Ruling)
RETURN r.alias AS alias, r.stem AS stem, r.kind AS kind, r.fine AS fine, r.leads AS leads, r.bare AS bare;
