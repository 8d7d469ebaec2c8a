"""Readers, the vote and corpus containers, and simulators."""
