"""Speed and memory, measured as ratios within one run. Run one at a time on an idle machine."""
