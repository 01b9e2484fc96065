import pytest
from helpers import REPOSITORY


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    blocks = [rest.split("```")[0] for rest in (REPOSITORY / page).read_text("utf-8").split("```python\n")[1:]]
    assert blocks
    exec(compile("".join(blocks), page, "exec"), {})  # noqa: S102
