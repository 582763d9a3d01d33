"""What words and sentences mean, across languages: the shipped table of words, and the optional sentence model."""
