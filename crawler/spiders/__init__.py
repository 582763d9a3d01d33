"""The spiders. They are thin, and only join the parts."""
