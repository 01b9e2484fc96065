import os
from pathlib import Path

import pytest
from helpers import REPOSITORY

# `.ci/released-manual` names the folder that it has unpacked the last release in.
ROOT = Path(os.environ.get("JOBCOND_RELEASED", REPOSITORY))


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = [rest.split("```")[0] for rest in (ROOT / page).read_text("utf-8").split("```python\n")[1:]]
    assert blocks
    exec(compile("".join(blocks), page, "exec"), {})  # noqa: S102
