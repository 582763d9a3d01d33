"""Files that hold many web pages: WARC, WET and MediaWiki's XML. They are streamed, and never held whole."""
