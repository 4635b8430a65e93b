"""Benchmarks of resize-mlir against other libraries: `./dev bench --help`."""
