"""The rules in a stored file or a config: one flat key for each field, where a missing key means its default."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, create_model, model_validator

from pyramid_env.game.rules import DEFAULT_REDEALS, FIELDS, REDEALS, Rules

if TYPE_CHECKING:
    _Fields = BaseModel
else:
    _Fields = create_model(
        "_Fields", **{name: (Literal[*field.choices], getattr(Rules(), name)) for name, field in FIELDS.items()}
    )


class StoredRules(_Fields):
    """The base of every model that has rules."""

    @model_validator(mode="before")
    @classmethod
    def _completed(cls, values: Any) -> Any:
        """The default `redeals` depend on the stock, and a number may have been typed in quotes."""
        if isinstance(values, dict) and (redeals := values.get("redeals")) in (None, *map(str, REDEALS)):
            usual = DEFAULT_REDEALS.get(str(values.get("stock")), Rules().redeals)
            return values | {"redeals": usual if redeals is None else int(redeals)}
        return values

    @property
    def rules(self) -> Rules:
        return Rules(**{name: getattr(self, name) for name in FIELDS})
