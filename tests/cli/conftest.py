from pathlib import Path

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty working folder, so that messages name it briefly."""
    monkeypatch.chdir(tmp_path)

    def write(content, name="fight.toml"):
        path = Path(name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
