"""A run as one frozen value. The app, the command line and scripts all describe their work with it."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field

from gadcore.data.catalogue import CATALOGUE, Dataset
from gadcore.data.collection import Collection
from gadcore.data.editing import Edit, apply_edits
from gadcore.data.graph import Graph
from gadcore.data.injection import Injection, inject
from gadcore.data.readers.files import companions
from gadcore.data.reading import Reading
from gadcore.data.sources import read_source
from gadcore.errors import GadcoreError
from gadcore.evaluation.protocols import Protocol
from gadcore.progress import OnProgress
from gadcore.registry import detector_class, entry_for
from gadcore.settings import Settings


class DataSpec(Settings):
    source: str = "demo"  # a catalogue name or a path
    name: str | None = None  # what to call it, where the source is a saved run
    nodes: str | None = None  # the path of a node table
    reading: Reading = Reading()
    size: int | None = None  # of a generated demo
    anomalous_class: int | None = None  # of a collection; by default the rarest
    injection: Injection | None = None
    edits: tuple[Edit, ...] = ()  # made after the injection

    @property
    def dataset(self) -> Dataset | None:
        return CATALOGUE.get(self.source.strip().lower())

    @property
    def label(self) -> str:
        """For a table's rows. Different sources never share one."""
        return self.source + self._anomalies

    @property
    def title(self) -> str:
        return (self.dataset.title if self.dataset else self.name or Path(self.source).name) + self._anomalies

    @property
    def _anomalies(self) -> str:
        edited = ", edited" if self.edits else ""
        if self.injection:
            return f", {'leak-free' if self.injection.protocol == 'leak-free' else 'with'} injection{edited}"
        return edited if self.anomalous_class is None else f", class {self.anomalous_class}"

    @property
    def paths(self) -> list[Path]:
        """The user's files and folders that loading reads."""
        given = [] if self.dataset else [Path(name).expanduser() for name in (self.source, self.nodes) if name]
        return [*given, *(other for path in given for other in companions(path))]

    def without_folders(self) -> Self:
        """For what may be passed on to others."""
        if self.dataset:
            return self
        return self.replace(source=f"./{Path(self.source).name}", nodes=self.nodes and f"./{Path(self.nodes).name}")

    def as_read(self) -> Self:
        """The source alone, before any choice of anomalies."""
        return self.replace(anomalous_class=None, injection=None, edits=())

    def load(self, progress: OnProgress | None = None) -> Graph | Collection:
        data = read_source(
            self.source,
            nodes=self.nodes,
            reading=self.reading,
            size=self.size,
            anomalous_class=self.anomalous_class,
            progress=progress,
        )
        return self.applied_to(data)

    def applied_to(self, data: Graph | Collection) -> Graph | Collection:
        """The source's data with the injection and the edits. `data` itself stays as it is."""
        data = inject(data, self.injection) if self.injection else data
        return apply_edits(data, self.edits) if self.edits else data


class RunSpec(Settings):
    data: DataSpec = DataSpec()
    detector: str = "cvgad"
    preset: str | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    protocol: Protocol = Protocol()  # for a collection
    seed: int = Field(0, ge=0)

    @property
    def title(self) -> str:
        return f"{entry_for(self.detector).title}{f' ({self.preset})' if self.preset else ''} on {self.data.title}"

    def build_detector(self) -> Any:
        """The preset, under the dataset's published settings if the preset is the paper's, under `settings`."""
        dataset, published = self.data.dataset, {}
        if dataset and self.preset == "paper":
            published = dataset.published_settings.get(self.detector, {})
        if misplaced := {"seed", "preset"} & set(self.settings):
            raise GadcoreError(f"The {min(misplaced)} is not one of a run's settings. Give it by its own option.")
        return detector_class(self.detector)(preset=self.preset, seed=self.seed, **published | self.settings)

    def published_auc(self, data: Graph | Collection) -> float | None:
        """The paper's figure, if it was measured on this dataset with this kind of anomaly."""
        dataset, injection = self.data.dataset, self.data.injection
        if dataset is None or self.data.edits or (injection and injection.replace(seed=0) != Injection()):
            return None
        if isinstance(data, Collection):
            is_as_published = self.protocol.split_for(data) == Protocol().split_for(data)
            is_as_published &= self.protocol.replace(split="auto") == Protocol()
            if data.anomalous_class != dataset.paper_class or not is_as_published:
                return None
        return dataset.published_auc.get(self.detector)
