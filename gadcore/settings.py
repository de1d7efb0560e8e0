"""The base of every settings object: frozen, strict about names, and clear about mistakes."""

from copy import copy
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from gadcore.errors import GadcoreError, unknown_name


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, ser_json_inf_nan="constants")

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"]))
            if isinstance(cause := problem.get("ctx", {}).get("error"), GadcoreError):
                raise cause from None
            if problem["type"] == "extra_forbidden":
                raise unknown_name("setting", name, type(self).model_fields) from None
            if problem["type"] == "missing":
                raise GadcoreError(f"The setting '{name}' is required.") from None
            reason = problem["msg"].replace("Input", "it", 1)
            raise GadcoreError(f"The setting '{name}' cannot be {problem['input']!r}: {reason}.") from None

    @classmethod
    def with_default(cls, name: str, default: Any) -> Any:
        """For a subclass: the same setting, with its bounds and its help, but another default."""
        field = copy(cls.model_fields[name])
        field.default = default
        return field

    def replace(self, /, **changes: Any) -> Self:
        """A checked copy with some values changed."""
        return type(self)(**{**dict(self), **changes})
