"""The simulated clerk of benchmarks/clerk.py."""
