import zlib

import pytest

import settings


def pytest_report_header():
    return f"RESIZE_TEST_SEED={settings.SEED} RESIZE_TEST_CASES={settings.CASES}"


@pytest.fixture
def rng(request):
    return settings.generator(zlib.crc32(request.node.name.encode()))


@pytest.fixture(params=settings.TARGETS)
def target(request):
    return request.param
