"""The node-level detectors that CVGAD is compared with."""
