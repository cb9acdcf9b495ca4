"""Benchmarks: run `tools/benchmark`."""
