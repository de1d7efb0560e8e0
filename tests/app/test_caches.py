from unittest.mock import Mock

import pytest
from gadcore.app import caches

from gadcore.evaluation import spec


@pytest.mark.parametrize("source", ["demo", "demo-molecules"])
def test_injections_share_one_reading_and_leave_no_trace_in_it(source, monkeypatch):
    plain = spec.DataSpec(source=source, size=173)
    specs = [plain.replace(injection={"seed": 1}), plain.replace(injection={"seed": 2}), plain]
    expected = [own.load() for own in specs]
    monkeypatch.setattr(spec, "read_source", reader := Mock(wraps=spec.read_source))
    for cached, fresh in zip(map(caches.load, specs), expected, strict=True):
        assert cached.fingerprint == fresh.fingerprint and cached.notes == fresh.notes
    assert reader.call_count == 1
