"""The product under load and faults, through real HTTP on loopback, on Linux. A trial that fails exits with 1."""
