"""The base of every settings object: frozen, strict about names, and clear about mistakes."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from gadcore.errors import GadcoreError, unknown_name


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, ser_json_inf_nan="constants")

    def __init__(self, **values: Any) -> None:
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

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some values changed."""
        return type(self)(**{**dict(self), **changes})
