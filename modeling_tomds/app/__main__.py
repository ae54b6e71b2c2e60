"""`python -m tomds.app`, which `accelerate launch -m` needs."""

import sys

from tomds.app.cli import main

if __name__ == "__main__":
    sys.exit(main())
