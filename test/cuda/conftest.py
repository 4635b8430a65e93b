"""These tests need the stand-in driver; test/python/test_cuda.py starts them."""

import pytest
from stand_in import Driver


@pytest.fixture
def driver(tmp_path):
    return Driver(tmp_path / "trace")
