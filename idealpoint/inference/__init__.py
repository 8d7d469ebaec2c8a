"""The compound step, its warm-up, the stopping rule and identification."""
