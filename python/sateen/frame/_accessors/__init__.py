"""A Series' `.str`, `.dt` and `.cat`."""

from sateen.frame._accessors.categories import Categories
from sateen.frame._accessors.dates import Dates
from sateen.frame._accessors.strings import Strings

__all__ = ["Categories", "Dates", "Strings"]
