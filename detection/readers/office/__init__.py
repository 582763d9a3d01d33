"""Word processors' files.

Each reader walks the file itself, and goes into whatever it does not know: only what is known not to be shown is left
out. A converter does the opposite, and cannot say which text is hidden.
"""
