"""How a judgement is shown: as JSON, as a page, and as the overview of a batch."""
