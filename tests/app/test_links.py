from urllib.parse import parse_qsl

import pytest
from gadcore.app.links import as_query, spec_in
from gadcore.app.state import DEMOS, is_short
from hypothesis import given, strategies

from gadcore import GadcoreError, RunSpec


def follow(query, task="node"):
    return spec_in(dict(parse_qsl(query)), task)


def test_a_spec_survives_its_link_and_a_users_file_gets_none():
    data = {"source": "cora", "injection": {}, "edits": [("cut", 1, 2)]}
    spec = RunSpec(data=data, preset="quick", settings={"alpha": 0.25, "variant": "ore", "max_targets": None}, seed=3)
    assert spec_in(as_query(spec), "node") == spec
    assert as_query(RunSpec(data={"source": "/home/ann/edges.csv"})) == {}
    assert follow("pick=3&utm_source=mail") is None


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("data.source=/etc/hostname", "only a demo or a benchmark"),
        ("data.nodes=nodes.csv", "only a demo or a benchmark"),
        ('data={"source":"./demo"}', "only a demo or a benchmark"),
        ("data.size=1000000", "limit is 10,000"),
        ("data.injection.clique_size=5000", "limit is 100"),
        ("settings.device=meta", "cannot choose the device"),
        ("settings.alpha=7", "'alpha' cannot be 7"),
        ("detector=gladc", "does not belong"),
        ("detector=os.system", "Unknown detector"),
        ("seed=1&seed.x=2", "twice"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(query, message):
    with pytest.raises(GadcoreError, match=message):
        follow(query)


KEYS = "data data.size data.injection data.edits data.reading.header settings settings.epochs settings.self preset seed"
VALUES = ("", "1", "-1", "1e999", "NaN", "null", "{}", "[]", "[[1]]", '{"self":1}', "quick", "9" * 5000, "[" * 5000)


@given(
    strategies.dictionaries(
        strategies.sampled_from(KEYS.split()), strategies.sampled_from(VALUES), min_size=1, max_size=2
    )
)
def test_any_query_gives_a_spec_that_builds_or_a_refusal(query):
    try:
        spec = spec_in(query, "node")
    except GadcoreError:
        return
    assert spec.data.dataset and spec.build_detector()


def test_only_short_demo_runs_start_without_a_click():
    demo = DEMOS["node"]
    assert is_short(demo) and is_short(DEMOS["graph"])
    longer = {"preset": None}, {"settings": {"epochs": 9999}}, {"data": {"size": 5000}}, {"data": {"source": "cora"}}
    assert not any(is_short(demo.replace(**change)) for change in longer)
