"""An example essay, a small web for it to be checked against, and the demo that does so."""
