"""The parts of a document that are judged apart: boilerplate, bibliographies, quotations, citations and sections."""
