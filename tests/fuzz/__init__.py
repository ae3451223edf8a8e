"""Random kernels with one right answer, and the comparison of executors on them. See CONTRIBUTING.md."""
