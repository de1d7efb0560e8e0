"""The graph-level detectors that GLADC is compared with."""
