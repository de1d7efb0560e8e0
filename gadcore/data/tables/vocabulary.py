"""What people call their columns. All names are compared by `key`."""

import re
from collections.abc import Iterable


def key(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name).casefold())


def _keys(words: str) -> tuple[str, ...]:
    return tuple(words.split())


_ENDS = "source/target from/to src/dst src/dest src/tgt src/trg source/destination source/dest origin/destination"
_ENDS += " origin/dest sender/receiver sender/recipient head/tail parent/child citing/cited start/end subject/object"
_ENDS += " follower/followee caller/callee ego/alter quelle/ziel origen/destino source/cible u/v i/j"
_PAIRS = [tuple(pair.split("/")) for pair in _ENDS.split()]
_THINGS = _keys("node vertex id user person name account actor author paper protein gene item entity character airport")
END_PAIRS = [
    *((first + suffix, second + suffix) for first, second in _PAIRS for suffix in ("", "id", "node", "nodeid", "nid")),
    *(
        (thing + suffix + first, thing + suffix + second)
        for thing in _THINGS
        for suffix in ("", "id")
        for first, second in ("12", "ab")
    ),
    *((thing + first, thing + second) for thing in _THINGS for first, second in (("from", "to"), ("1id", "2id"))),
    *((first + thing, second + thing) for thing in _THINGS for first, second in _PAIRS[:3]),
]
ID = _keys("id nodeid node key vertex vertexid uid userid accountid paperid identifier molid moleculeid compoundid")
NAME = _keys("name displayname nodename label username fullname screenname title")
GRAPH = _keys("graphid graph gid graphidx graphindex graphname molecule moleculeid molid")
SMILES = _keys("smiles canonicalsmiles isomericsmiles smile smi")
WEIGHT = _keys("weight weights value count strength")
HEADER_WORDS = {*ID, *NAME, *GRAPH, *SMILES, *WEIGHT, *_THINGS, "source", "target", "from", "to", "type", "friend"}

TRUTH = re.compile("anomal|outlier|fraud|groundtruth|^(is)?(truth|gnd|spam|spammer|bot|illicit|malicious|abnormal)$")
MAYBE_TRUTH = _keys("label y class target labels classlabel nodelabel graphlabel")
ANOMALOUS = _keys(
    "1 true t yes y x anomaly anomalous abnormal outlier fraud fraudulent spam bot illicit malicious wahr vrai ja oui"
)
NORMAL = _keys("0 false f no n normal inlier legit legitimate genuine benign licit ok ham human falsch faux nein non")
CODES = re.compile("^(group|type|zip|zipcode|postcode|postalcode|partition)$|(class|category|community|cluster|code)$")
IDENTIFIES = re.compile(r"(^|[\W_])(id|uuid|guid|index|idx|url|e-?mail|phone)$|^unnamed: |^column 1$", re.IGNORECASE)
DRAWING = _keys("pos position graphics viz color colour posx posy positionx positiony fx fy vx vy timeset")
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "nil", "-", "–", "—", "?", ".", "missing", "unknown", "<na>")


def first_named(columns: Iterable[str], words: Iterable[str]) -> str | None:
    """The column that bears the earliest of these words."""
    by_key = {key(column): column for column in reversed(list(columns))}
    return next((by_key[word] for word in words if word in by_key), None)


def named_ends(columns: Iterable[str]) -> tuple[str, str] | None:
    by_key = {key(column): column for column in reversed(list(columns))}
    return next(((by_key[one], by_key[other]) for one, other in END_PAIRS if one in by_key and other in by_key), None)
