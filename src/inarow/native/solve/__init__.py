"""The exact solvers: the driver that they share, threads, and the choice of a kernel."""
