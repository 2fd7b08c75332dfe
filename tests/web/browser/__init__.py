"""A package, so that its browser stops before other tests need the event loop."""
