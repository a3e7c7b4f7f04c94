"""Typed, frozen settings that check themselves and name the offending value."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from rlde.errors import InputError, unknown


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **values: Any) -> None:
        owner, fields = getattr(type(self), "title", type(self).__name__), type(self).model_fields
        for key in values.keys() - fields.keys() if self.model_config["extra"] == "forbid" else ():
            raise unknown(f"{owner} setting", key, fields)
        try:
            super().__init__(**values)
        except ValidationError as error:
            first = error.errors()[0]
            if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
                raise cause from None
            key = ".".join(map(str, first["loc"]))
            raise InputError(f"{owner} setting {key}={first['input']!r}: {first['msg']}.") from None

    def changed(self, /, **changes: Any) -> Self:
        """A copy with other values, checked."""
        return type(self)(**{key: getattr(self, key) for key in self.model_fields_set} | changes)
