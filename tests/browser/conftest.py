import os

import pytest

from tests.browser.driver import CHROMIUM, Visitor, chromium, serve


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests that share a server run in one process, while another process runs the rest."""
    for item in items:
        if "shared_address" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("install Chromium, or name it in CHROMIUM, to run the browser tests")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def shared_address(browser):
    """On a shared server every new browser starts afresh, so the tests can share one. It has one worker."""
    with serve(GADCORE_SHARED="1", LOKY_MAX_CPU_COUNT="2") as (address, _):
        yield address


@pytest.fixture
def new_visitor(browser, shared_address):
    visitors = []

    def make(theme="light"):
        visitors.append(Visitor(browser, shared_address, theme))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.leave()


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
