from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
SMALL = "DEALS = 20\nSEARCH_DEALS = 2\nPLAIN_STEPS = STEPS = 1\nSIZES = [2, 4]\nMINUTES = 1e-4\nGAMES_AT_ONCE = 2"


def pictures(notebook):
    return sum("image/png" in out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", []))


def test_there_are_six():
    assert len(NOTEBOOKS) == 6


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws_the_pictures_that_are_saved_in_it(path, tmp_path):
    notebook = nbformat.read(path, 4)
    saved = pictures(notebook)
    (sizes,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    sizes.source = SMALL
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(tmp_path)}}).execute()
    assert pictures(notebook) == saved > 0
