"""What is learned from a fit, and the text models."""
