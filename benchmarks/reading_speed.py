"""Loading large edge tables, against pandas reading the same text: python -m benchmarks.reading_speed"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import command_cost, report, seconds

WRITE = """import sys, numpy, pandas
count = int(sys.argv[2])
ends = numpy.random.default_rng(0).integers(count // 5, size=(count, 2))
("user" + pandas.DataFrame(ends, columns=["source", "target"]).astype(str)).to_csv(sys.argv[1], index=False)"""
READ = "import sys, pandas; pandas.read_csv(sys.argv[1], dtype=str)"


def main() -> None:
    with TemporaryDirectory() as folder:
        path = str(Path(folder) / "edges.csv")
        for count in (1_000_000, 10_000_000):
            subprocess.check_call([sys.executable, "-c", WRITE, path, str(count)])
            report(f"gadcore info, {count:,} edges", command_cost("info", path))
            report(
                "pandas.read_csv alone", f"{seconds(lambda: subprocess.call([sys.executable, '-c', READ, path])):.2f} s"
            )


if __name__ == "__main__":
    main()
