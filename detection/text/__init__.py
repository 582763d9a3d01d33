"""The values that describe a text: spans, paragraphs, its extracted form and its analysed form."""
