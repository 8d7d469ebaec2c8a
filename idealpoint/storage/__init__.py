"""Fits on disk: one netCDF file that ArviZ opens, with all that is needed to remake each result."""
