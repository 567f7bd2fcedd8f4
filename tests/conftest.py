import os

os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # as the command does: on a busy machine, spinning threads crawl
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")  # a kernel that leaves its array fails a test, in any process
