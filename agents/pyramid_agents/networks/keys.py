"""The config keys that only one kind of network takes."""

from enum import Enum, auto
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict


class For(Enum):
    """The function of a `Kind` that a key is passed to. Mark a key with it: `Annotated[bool, For.ENV]`."""

    ENV = auto()
    POLICY = auto()  # where a key with no mark goes
    TRAINER = auto()


class Keys(BaseModel):
    """A kind's subclass has a field for each of its keys, with a type and a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
    for_gpu: ClassVar[tuple[str, ...]] = ()  # the switches that a run turns off when it resumes on a CPU

    def passed_to(self, function: For) -> dict[str, Any]:
        """The keyword arguments for that function."""
        return {
            name: getattr(self, name)
            for name, field in type(self).model_fields.items()
            if next((mark for mark in field.metadata if isinstance(mark, For)), For.POLICY) is function
        }

    def require_fit(self, spec: Any) -> None:
        """Hook: raise `InputError` if these keys cannot go with the rest of a config, which gave this `Spec`."""

    def require_tools(self, device: str) -> None:
        """Hook: raise `InputError` if the device lacks what these keys need. It is asked before a folder is made."""
