"""A Series' `.cat`. pandas works out the new categories with no rows, and the codes follow on the device."""

from typing import TYPE_CHECKING, Any

from sateen import _frame
from sateen import array as xp
from sateen.frame._accessors.base import Accessor
from sateen.frame._casts import recoded
from sateen.frame._column import Column, Kind
from sateen.frame._decorators import native
from sateen.frame._fallback import pd, to_host

if TYPE_CHECKING:
    from sateen.frame._series import Series


class Categories(Accessor):
    _attribute = "cat"

    def _suits(self, column: Column) -> bool:
        return column.kind is Kind.CATEGORY

    @property
    def categories(self) -> Any:
        return self._series.dtype.categories

    @property
    def ordered(self) -> bool:
        return bool(self._series.dtype.ordered)

    @property
    def codes(self) -> "Series":
        data = self._series._column.data
        codes = xp.where(data.presence(), data.values, -1) if data.has_validity else data.values
        return self._series._of(Column.of(codes), self._series._index, None)

    def _dtype_after(self, name: str, *arguments: Any) -> Any:
        return getattr(self._model(), name)(*to_host(arguments)).dtype

    def _relabelled(self, name: str, *arguments: Any) -> "Series":
        return self._giving(Column(self._series._column.data, self._dtype_after(name, *arguments), Kind.CATEGORY))

    def _recoded(self, name: str, *arguments: Any) -> "Series":
        return self._giving(recoded(self._series._column, self._dtype_after(name, *arguments)))

    def rename_categories(self, new_categories: Any) -> "Series":
        return self._relabelled("rename_categories", new_categories)

    def as_ordered(self) -> "Series":
        return self._relabelled("as_ordered")

    def as_unordered(self) -> "Series":
        return self._relabelled("as_unordered")

    def add_categories(self, new_categories: Any) -> "Series":
        return self._recoded("add_categories", new_categories)

    def remove_categories(self, removals: Any) -> "Series":
        return self._recoded("remove_categories", removals)

    def reorder_categories(self, new_categories: Any, ordered: bool | None = None) -> "Series":
        return self._recoded("reorder_categories", new_categories, ordered)

    @native
    def set_categories(self, new_categories: Any, ordered: bool | None = None) -> "Series":
        return self._recoded("set_categories", new_categories, ordered)

    def remove_unused_categories(self) -> "Series":
        column = self._series._column
        used = column.take(_frame.Groups([column.data], True, False).first_rows).values.get()
        return self._giving(recoded(column, pd.CategoricalDtype(self.categories.take(used), self.ordered)))
