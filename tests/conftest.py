import os

os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # as the command does: on a busy machine, spinning threads crawl
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")  # a kernel that leaves its array fails a test, in any process


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the first test of each file that is not `slow`")


def pytest_collection_modifyitems(config, items):
    """The quick subset is a rule and not a list, so a new file joins it by itself and no renamed test drops out."""
    if not config.getoption("quick"):
        return
    first_in_file = {}
    for item in items:
        if not item.get_closest_marker("slow"):
            first_in_file.setdefault(item.path, item)
    chosen = list(first_in_file.values())
    config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
    items[:] = chosen
