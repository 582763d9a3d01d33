"""Taking a page from its address into the index: the base spider, the download handler and the browser."""
