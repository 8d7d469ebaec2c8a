"""Positions without sampling: the mode of a normal approximation to the posterior."""
