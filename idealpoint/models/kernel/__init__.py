"""The vote likelihood in Numba, sixteen votes at a time."""
