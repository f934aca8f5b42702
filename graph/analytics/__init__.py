"""Events, reports and users' own queries."""
