"""The only code that makes a `Fact`. Engines propose; the gate re-reads the source and decides."""
