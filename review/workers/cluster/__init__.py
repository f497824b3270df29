"""Runs the jobs of `add` and `extract` on other machines, through Dask."""
