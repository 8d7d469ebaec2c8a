"""The moves of one sweep, in Numba. Each leaves the declared posterior unchanged."""
