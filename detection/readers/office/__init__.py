"""Word-processor formats.

anydoc reads DOCX, ODT and RTF but does not say how text looks. So a pass over the source first marks what a person
cannot see, and takes out deleted text and comments; the marks come back in anydoc's paragraphs.
"""
