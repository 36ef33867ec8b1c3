"""The whole product under load and faults, through real HTTP on loopback. Each trial exits with 1 if it fails."""
