"""Figures and the report of a speech evaluation."""
