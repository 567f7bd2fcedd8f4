"""The six rule settings."""

from dataclasses import dataclass

from pyramid_env.support.errors import require_choice

DEFAULT_REDEALS = {"face-up": 2, "face-down": 1}
REDEALS = (0, 1, 2)
MOST_REDEALS = max(REDEALS)


@dataclass(frozen=True, init=False)
class Rules:
    """One of the six rule settings. Any other values than these raise `InputError`.

    Args:
        stock: "face-up" (the top of the stock is in play) or "face-down".
        redeals: 0, 1 or 2. By default 2 face-up and 1 face-down.
    """

    stock: str
    redeals: int

    def __init__(self, stock: str = "face-up", redeals: int | None = None) -> None:
        require_choice("stock", stock, DEFAULT_REDEALS)
        redeals = DEFAULT_REDEALS[stock] if redeals is None else redeals
        require_choice("redeals", redeals, REDEALS)
        object.__setattr__(self, "stock", stock)
        object.__setattr__(self, "redeals", int(redeals))

    @classmethod
    def asked(cls, stock: str | None, redeals: int | None, usual: "Rules | None" = None) -> "Rules":
        """Returns `usual` with the parts that are not None changed. Another `stock` brings its default `redeals`."""
        usual = usual or cls()
        if stock is not None and stock != usual.stock:
            return cls(stock, redeals)
        return cls(usual.stock, usual.redeals if redeals is None else redeals)

    @property
    def face_up(self) -> bool:
        """Whether the top card of the stock is in play."""
        return self.stock == "face-up"

    @property
    def passes(self) -> int:
        """How often a player can go through the stock."""
        return self.redeals + 1

    @property
    def key(self) -> str:
        """A name for files and tables, such as "face-up-2"."""
        return f"{self.stock}-{self.redeals}"

    @property
    def env_id(self) -> str:
        """The Gymnasium id for this stock rule."""
        return "Pyramid-v0" if self.face_up else "PyramidFaceDown-v0"

    def __str__(self) -> str:
        return f"{self.stock}, {('no redeal', '1 redeal', '2 redeals')[self.redeals]}"


ALL_RULES = tuple(Rules(stock, redeals) for stock in DEFAULT_REDEALS for redeals in REDEALS)
"""The six settings."""
RULES_BY_KEY = {rules.key: rules for rules in ALL_RULES}
