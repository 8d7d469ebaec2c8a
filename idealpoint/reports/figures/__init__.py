"""Figures of one fit, one to a file, and the pieces that they share."""
