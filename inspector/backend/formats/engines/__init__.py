"""What recognisers that run on the user's own machine write."""
