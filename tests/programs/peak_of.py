"""Runs a command, and prints its peak memory. A child inherits the peak of a larger parent."""

import resource
import subprocess
import sys

subprocess.run(sys.argv[1:], check=True)
print(1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
