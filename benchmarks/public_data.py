"""Where the public data sets lie. They belong to their publishers, so they are kept outside the project."""

import os
from pathlib import Path

DATA = Path(os.environ.get("PUBLIC_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
