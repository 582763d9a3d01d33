"""From two analysed texts to the passages that they share."""
