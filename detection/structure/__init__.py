"""The parts of a document that are judged apart: bibliographies, tables of contents and quotations."""
