"""The sections of the reports on votes."""
