"""A run as one frozen value. The app, the command line and scripts all describe their work with it."""

from typing import TYPE_CHECKING, Any

from pydantic import Field

from gadcore.data.catalogue import CATALOGUE, Dataset
from gadcore.data.graph import Graph
from gadcore.data.injection import Injection, inject
from gadcore.data.sources import read_source
from gadcore.progress import OnProgress
from gadcore.registry import detector_class
from gadcore.settings import Settings

if TYPE_CHECKING:
    from gadcore.base import Detector


class DataSpec(Settings):
    source: str = "demo"  # a catalogue name or a path
    size: int | None = None  # of a generated demo
    injection: Injection | None = None

    @property
    def dataset(self) -> Dataset | None:
        return CATALOGUE.get(self.source.strip().lower())

    def load(self, progress: OnProgress | None = None) -> Graph:
        graph = read_source(self.source, size=self.size, progress=progress)
        return inject(graph, self.injection) if self.injection else graph


class RunSpec(Settings):
    data: DataSpec = DataSpec()
    detector: str = "cvgad"
    preset: str | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    seed: int = Field(0, ge=0)

    def build_detector(self) -> Any:
        """The preset, under the dataset's published settings if the preset is the paper's, under `settings`."""
        dataset, published = self.data.dataset, {}
        if dataset and self.preset == "paper":
            published = dataset.published_settings.get(self.detector, {})
        built: Detector = detector_class(self.detector)(
            **{**published, **self.settings, "preset": self.preset, "seed": self.seed}
        )
        return built

    @property
    def published_auc(self) -> float | None:
        """The paper's figure, if it was measured on this dataset with this kind of anomaly."""
        dataset, injection = self.data.dataset, self.data.injection
        if dataset is None or (injection and injection.replace(seed=0) != Injection()):
            return None
        return dataset.published_auc.get(self.detector)
