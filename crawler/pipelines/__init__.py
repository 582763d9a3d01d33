"""What happens to a page after its download: extraction in worker processes, then the index."""
