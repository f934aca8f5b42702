"""Events, reports and saved queries."""
