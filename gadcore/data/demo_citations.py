"""A synthetic citation network of any size: papers in named topics, with words as features."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gadcore.data.cleaning import build_graph
from gadcore.data.graph import Graph, adjacency_from
from gadcore.data.limits import check_limit
from gadcore.errors import GadcoreError

TOPIC_WORDS = {
    "machine learning": "gradient network training layer classifier loss embedding kernel regression overfitting "
    "attention dropout optimiser tensor inference label convolution batch decoder encoder boosting perceptron "
    "likelihood prior reward policy clustering margin softmax backpropagation",
    "biochemistry": "enzyme protein cell membrane receptor gene peptide ligand kinase metabolism substrate folding "
    "lipid antibody ribosome mutation catalysis glucose assay binding mitochondria amino insulin helix plasmid "
    "inhibitor hormone bacteria genome tissue",
    "astronomy": "galaxy star orbit telescope redshift planet nebula supernova luminosity quasar comet spectrum "
    "gravity pulsar cosmic halo solar dwarf asteroid eclipse accretion parallax photometry dust merger moon "
    "corona binary infrared horizon",
    "economics": "market price inflation wage trade tax demand supply auction credit labour equilibrium tariff "
    "bank welfare firm income debt currency monopoly pension export utility capital recession subsidy "
    "consumer investment bargaining rent",
    "climate science": "ocean carbon rainfall glacier warming aerosol monsoon drought emission ice cloud methane "
    "forest storm sediment permafrost humidity ozone flood wind coral arctic vegetation albedo tide soil "
    "cyclone salinity wildfire season",
}
COMMON_WORDS = (
    "model data method result analysis study effect theory evidence approach system measure estimate sample "
    "structure process survey experiment simulation error rate scale pattern dynamics review test signal "
    "growth stability distribution"
)
DEFAULT_SIZE, MINIMUM_SIZE = 300, 10
OWN_TOPIC_WORDS, COMMON_SHARE = 0.6, 0.3  # the rest of a paper's words come from any topic
CITES_OWN_TOPIC = 0.93


def citation_demo(size: int = DEFAULT_SIZE, seed: int = 0) -> Graph:
    if size < MINIMUM_SIZE:
        raise GadcoreError(f"The citation demo needs a size of at least {MINIMUM_SIZE}, not {size}.")
    check_limit("nodes", size)
    rng = np.random.default_rng(seed)
    topic = np.sort(np.arange(size) % len(TOPIC_WORDS))
    graph = build_graph(_citations(topic, rng), size, _word_counts(topic, rng), name="demo")
    return replace(
        graph,
        node_class=topic,
        class_names=list(TOPIC_WORDS),
        node_names=[f"paper {number}" for number in range(size)],
        feature_names=" ".join([*TOPIC_WORDS.values(), COMMON_WORDS]).split(),
        notes=("Synthetic: generated from a seed.",),
    )


def _citations(topic: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each paper cites a few others, mostly of its own topic, and famous ones more often."""
    size = len(topic)
    citing = np.repeat(np.arange(size), 1 + rng.poisson(1.5, size))
    anywhere = rng.integers(len(TOPIC_WORDS), size=len(citing))
    field = np.where(rng.random(len(citing)) < CITES_OWN_TOPIC, topic[citing], anywhere)
    fame = np.cumsum(1 + rng.pareto(2.0, size))
    bounds = np.concatenate([[0], fame[np.cumsum(np.bincount(topic)) - 1]])
    cited = np.searchsorted(fame, rng.uniform(bounds[field], bounds[field + 1]))
    return Graph(adjacency_from(np.stack([citing, cited]), size)).edges


def _word_counts(topic: np.ndarray, rng: np.random.Generator) -> sparse.csr_array:
    size, topics, block = len(topic), len(TOPIC_WORDS), len(COMMON_WORDS.split())
    paper = np.repeat(np.arange(size), 8 + rng.poisson(10 * rng.gamma(4, 1 / 4, size)))
    chance = rng.random(len(paper))
    source = np.where(chance < OWN_TOPIC_WORDS, topic[paper], rng.integers(topics, size=len(paper)))
    source[chance > 1 - COMMON_SHARE] = topics
    word = source * block + (block * rng.random(len(paper)) ** 1.6).astype(int)  # earlier words are more frequent
    used = sparse.csr_array((np.ones(len(paper), bool), (paper, word)), shape=(size, (topics + 1) * block))
    return used.astype(np.float32)
