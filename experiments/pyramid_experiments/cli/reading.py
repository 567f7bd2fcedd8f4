"""The options of every command that reads typed deals: pass them on as `Reading(stock_order, layout, rules=rules)`."""

from typing import Annotated

from typer import Option

StockOrder = Annotated[
    str | None, Option(metavar="top-first|top-last", help="Which end of a typed stock is its top, if it does not say.")
]
PyramidLayout = Annotated[
    str | None, Option(metavar="rows|base-first|diagonals", help="How a typed pyramid runs, if it does not say.")
]
