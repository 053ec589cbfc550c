"""`python -m grank`."""

import sys

from grank.cli import main

if __name__ == "__main__":
    sys.exit(main())
