"""What the accessors share."""

from typing import TYPE_CHECKING, Any

from sateen.frame._column import Column
from sateen.frame._fallback import Mirror

if TYPE_CHECKING:
    from sateen.frame._series import Series


class Accessor(Mirror):
    _attribute: str

    def __init__(self, series: "Series") -> None:
        self._series = series.copy()
        if not self._suits(series._column):
            self._pandas()  # It raises if the values have no such accessor.

    @property
    def _device(self) -> int:
        return self._series._device

    def _suits(self, column: Column) -> bool:
        raise NotImplementedError

    def _pandas(self) -> Any:
        return getattr(self._series._pandas(), self._attribute)

    def _model(self) -> Any:
        """pandas' accessor, with no rows."""
        return getattr(self._series.head(0)._pandas(), self._attribute)

    def _pandas_type(self) -> type:
        return type(self._model() if self._suits(self._series._column) else self._pandas())

    def _giving(self, column: Column) -> "Series":
        return self._series._like([column])

    def _giving_frame(self, columns: list[Column], labels: Any) -> Any:
        from sateen.frame._dataframe import DataFrame

        return DataFrame._of(columns, labels, self._series._index)
