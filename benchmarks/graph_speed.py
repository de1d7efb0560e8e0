"""GLADC against the floor that its matrix products set, on one thread: python -m benchmarks.graph_speed"""

from functools import partial

from benchmarks.timing import command_cost, one_thread, report, seconds

OPERATIONS_PER_NODE_AND_EPOCH = 655_360  # ten products of 256 × 128


def product_rate() -> float:
    import torch

    rows, weight, out = torch.randn(4096, 256), torch.randn(256, 128), torch.empty(4096, 128)
    return 2 * 4096 * 256 * 128 / seconds(lambda: torch.mm(rows, weight, out=out), repeats=200)


def main() -> None:
    one_thread()
    for command in (
        "detect demo-molecules --model gladc --preset quick",
        "detect tox21-p53 --model gladc --preset paper --split given --set epochs=3",
    ):
        report(f"gadcore {command}", command_cost(*command.split()))

    import torch
    from torch_geometric.data import Data

    import gadcore

    rate = product_rate()
    report("matrix products", f"{rate / 1e9:.0f} GFLOP/s")
    gadcore.GLADC(epochs=1).fit(gadcore.load("demo-molecules"))  # loads the kernel

    for name, epochs in (("bzr", 100), ("nci1", 20)):
        normal = [graph for graph in gadcore.load(name) if not graph.y]
        floor = sum(graph.num_nodes for graph in normal) * epochs * OPERATIONS_PER_NODE_AND_EPOCH / rate
        for preset in (None, "paper"):
            ours = seconds(partial(gadcore.GLADC(preset=preset, epochs=epochs).fit, normal))
            report(f"{name}, {epochs} epochs, preset {preset}", f"{ours:.1f} s, {ours / floor:.2f}× the floor")

    small, nodes = gadcore.load("demo-molecules", size=1000), torch.arange(600)
    large = Data(edge_index=torch.stack([nodes, nodes.roll(1)]), node_label=torch.full((600,), 6))
    alone, mixed = (seconds(partial(gadcore.GLADC(epochs=10).fit, graphs), 2) for graphs in (small, [*small, large]))
    report("1,000 small graphs with one of 600 nodes, against without", f"{mixed / alone:.2f}×")


if __name__ == "__main__":
    main()
