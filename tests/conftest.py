import os

os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # as the command does: on a busy machine, spinning threads crawl
