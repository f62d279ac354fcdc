"""Build the Claude Desktop bundle. It needs nothing but Python."""

import argparse
import sys
from pathlib import Path

from bundle.build import ROOT, build

parser = argparse.ArgumentParser(prog="python -m bundle", description=__doc__)
parser.add_argument("--to", type=Path, default=ROOT / "dist", help="the folder; default: dist")
folder = parser.parse_args().to
try:
    print(build(folder))
except OSError as error:
    sys.exit(f"Cannot write the bundle to {folder}: {error.strerror}. Choose another --to.")
