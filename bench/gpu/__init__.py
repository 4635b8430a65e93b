"""Writes a folder that checks and times the kernels on another machine's GPU."""
