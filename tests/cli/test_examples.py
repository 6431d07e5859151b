import pytest

from tests.cli.helpers import EXAMPLES, printed


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.name)
def test_every_example_plays_to_its_end(script):
    result = printed("play", script, "--finish")
    assert result["over"]
    assert result["winners"]
