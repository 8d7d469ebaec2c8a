"""What takes many fits: the older method, sensitivity, error rates, placebos and batches."""
