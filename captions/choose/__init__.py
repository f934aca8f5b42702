"""Step 3: the claims that are likely enough, and that go together."""
