"""Makes the engine's weights. `python -m training --help` lists the commands."""

import os

# With a single thread, JAX waits for ever in the callback of quick.py.
os.environ.setdefault("PJRT_NPROC", str(max(2, os.cpu_count() or 1)))
