#!/usr/bin/env python
from tierwise.cli import main

if __name__ == "__main__":
    main()
