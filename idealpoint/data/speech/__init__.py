"""Speeches: the corpus container, its readers, and a simulated corpus."""
