"""Where slow work runs: on a thread, in another process, or on a cluster."""
