"""Working a page: batches of steps, their targets and input, settling, writes and checks."""
