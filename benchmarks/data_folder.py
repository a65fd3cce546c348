"""Where the benchmarks find real conversations, labels and graphs."""

import os
from pathlib import Path

DATA = Path(os.environ.get("POLAR_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
