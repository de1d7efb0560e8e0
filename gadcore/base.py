"""What all detectors share: checked settings, presets, and learned values that exist only after `fit`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from gadcore.errors import GadcoreError, unknown_name
from gadcore.settings import Settings


class DetectorSettings(Settings):
    seed: int = Field(0, ge=0, title="Seed", description="The same seed gives the same scores.")
    contamination: float = Field(0.05, gt=0, le=0.5, title="Share flagged", description="The top share is flagged.")
    device: str = Field("cpu", title="Device", description="The torch device to train on.")


class NotFitted(GadcoreError, AttributeError):
    pass


class Detector:
    """A subclass names its settings class in `Settings`; a preset is a set of values for it."""

    Settings: ClassVar[type[DetectorSettings]] = DetectorSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": {}, "quick": {}}

    def __init__(self, /, *, preset: str | None = None, **settings: Any) -> None:
        if preset is not None and preset not in self.presets:
            raise unknown_name("preset", preset, self.presets)
        self.settings: Any = self.Settings(**{**self.presets.get(preset or "", {}), **settings})

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and "decision_score_" not in vars(self):
            raise NotFitted(f"{type(self).__name__} has no {name} yet: call fit first.")
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def __repr__(self) -> str:
        changed = self.settings.model_dump(exclude_defaults=True)
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in changed.items())})"

    @contextmanager
    def _fitting(self) -> Iterator[None]:
        """A fit starts from nothing, and one that fails leaves no mixture of old and new values."""
        self._forget()
        self.loss_rows_: list[dict[str, float]] = []
        try:
            yield
        except BaseException:
            self._forget()
            raise

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    @property
    def loss_names_(self) -> list[str]:
        return list(self.loss_rows_[0]) if self.loss_rows_ else []

    @property
    def losses_(self) -> np.ndarray:
        """One row per epoch trained, with the columns of `loss_names_`."""
        rows = [list(row.values()) for row in self.loss_rows_]
        return np.array(rows).reshape(len(rows), len(self.loss_names_))
