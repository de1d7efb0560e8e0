"""A grid on one core and on two: python -m benchmarks.grid_speed"""

from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.timing import command_cost, report, seconds

GRID = "bench --data cora-injected --models cvgad --seeds 8 --jobs {} --out {}"


def main() -> None:
    timings = []
    for jobs in (1, 2):
        with TemporaryDirectory() as folder:
            timings.append(seconds(partial(command_cost, *GRID.format(jobs, folder).split())))
    report(
        "8 runs of CVGAD on Cora: one core, two",
        f"{timings[0]:.1f} s, {timings[1]:.1f} s: {timings[0] / timings[1]:.2f}×",
    )


if __name__ == "__main__":
    main()
