"""All the benchmarks, one after another: python -m benchmarks"""

import subprocess
import sys

for name in ("node", "graph", "grid", "reading", "scale", "app", "classroom"):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}_speed"], check=True)
