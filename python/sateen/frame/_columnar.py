"""A DataFrame's columns, by label and by place: reading, adding, removing and renaming them."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from sateen._native import Array
from sateen.frame._alignment import column_for, line_of
from sateen.frame._column import Column, Kind, rows_where
from sateen.frame._decorators import native
from sateen.frame._fallback import NO_DEFAULT, Mistake, pd, report, require_that, to_host
from sateen.frame._index import Index
from sateen.frame._labelling import Labelling
from sateen.frame._replacing import Replacing
from sateen.frame._series import Series, is_by_position
from sateen.frame._table import as_list


class Columnar(Labelling, Replacing):
    # A pandas Index.
    _labels: Any

    @classmethod
    def _of(cls, columns: Sequence[Column], labels: Any, index: Index) -> Self:
        frame = object.__new__(cls)
        own = frame.__dict__
        own["_columns"], own["_labels"] = list(columns), labels.view()
        own["_index"] = Index._of(index._labels, index._names)
        return frame

    def _like(self, columns: list[Column], index: Index | None = None) -> Self:
        return self._of(columns, self._labels, self._index if index is None else index)

    def _naming(self, labels: list[Any]) -> Self:
        """With only those columns, if they are plainly columns."""
        if self._labels.nlevels > 1 or not all(map(self._has, labels)):
            return self
        return self._only([place for place, label in enumerate(self._labels) if label in labels])

    def _place(self, label: Any) -> int:
        if type(label) is not str:
            is_label = pd.api.types.is_hashable(label) and not callable(label) and not isinstance(label, slice)
            require_that(is_label, "that label")
        place = self._labels.get_loc(label)
        require_that(isinstance(place, int), "a label that several columns have")
        return place  # type: ignore[no-any-return]

    def _has(self, label: Any) -> bool:
        is_label = type(label) is str or (pd.api.types.is_hashable(label) and not isinstance(label, slice))
        return is_label and label in self._labels

    def _is_level(self, label: Any) -> bool:
        """Whether it names a level of the index."""
        if label is None or not pd.api.types.is_hashable(label) or label not in self._index._names:
            return False
        if self._has(label):
            raise Mistake("an ambiguous label")
        return True

    def _keys(self, labels: Any) -> list[Column]:
        """Each is a column's label, or else the name of a level of the index."""
        index = self._index
        return [
            index._levels[index._place(each)] if self._is_level(each) else self._columns[self._place(each)]
            for each in as_list(labels)
        ]

    def _subset(self, labels: Any) -> list[Column]:
        if labels is None:
            return self._columns
        many = list(labels) if isinstance(labels, tuple | set) and not self._has(labels) else as_list(labels)
        return [self._columns[self._place(each)] for each in many]

    def _only(self, places: Sequence[int]) -> Self:
        labels = self._labels.take(np.array(places, np.intp))
        return self._of([self._columns[each] for each in places], labels, self._index)

    def _without(self, labels: Sequence[Hashable]) -> Self:
        dropped = np.zeros(len(self._columns), bool)
        for label in labels:
            dropped[self._labels.get_loc(label)] = True
        return self._only(np.flatnonzero(~dropped).tolist()) if labels else self.copy()

    def _model(self) -> Any:
        """The columns' places by label, on which pandas can do what concerns only labels."""
        return pd.Series(np.arange(len(self._columns)), self._labels)

    def _as_modelled(self, model: Any) -> Self:
        return self._of([self._columns[each] for each in model.tolist()], model.index, self._index)

    def _series(self, place: int) -> Series:
        return Series._of(self._columns[place], self._index, self._labels[place])

    def _beside(self, column: Column) -> Series:
        return Series._of(column, self._index, None)

    def _numeric(self) -> Self:
        require_that(all(each.kind is not Kind.HOST or each.dtype == object for each in self._columns), "those types")
        places = [place for place, each in enumerate(self._columns) if each.is_numeric]
        return self if len(places) == len(self._columns) else self._only(places)

    def _get_numeric_data(self) -> Self:
        """For Dask."""
        return self._numeric()

    @property
    def columns(self) -> Any:
        return self._labels

    @columns.setter
    def columns(self, labels: Any) -> None:
        self._labels = self._model().set_axis(to_host(labels)).index

    @property
    def dtypes(self) -> Any:
        """A pandas Series."""
        return pd.Series([each.dtype for each in self._columns], self._labels, dtype=object)

    def keys(self) -> Any:
        return self._labels

    def items(self) -> Iterator[tuple[Hashable, Series]]:
        return ((label, self._series(place)) for place, label in enumerate(self._labels))

    def __iter__(self) -> Iterator[Hashable]:
        return iter(list(self._labels.tolist()))

    def __contains__(self, label: Hashable) -> bool:
        return label in self._labels

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(each for each in self._labels if isinstance(each, str) and each.isidentifier())]

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and not hasattr(pd.DataFrame, name) and name in self._labels:
            return self[name]
        return self._attribute_of_pandas(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_") and not hasattr(pd.DataFrame, name) and name in self._labels:
            self[name] = value
        else:
            super().__setattr__(name, value)

    def _labelled(self, key: Hashable) -> Any:
        place = self._labels.get_loc(key)
        if isinstance(place, int):
            is_own = type(key) is str and self._labels.nlevels == 1 and self._labels.dtype.kind == "O"
            return Series._of(self._columns[place], self._index, key) if is_own else self._series(place)
        found = self._as_modelled(self._model()[key])
        first = found._labels[0]
        if (
            self._labels.nlevels > 1
            and len(found._columns) == 1
            and (first[0] if isinstance(first, tuple) else first) == ""
        ):
            return Series._of(found._columns[0], self._index, key)
        return found

    @native
    def __getitem__(self, key: Any) -> Any:
        if type(key) is str:
            return self._labelled(key)
        key = key(self) if callable(key) else key
        if (flags := self._flags_of(key)) is not None:
            return self._take(rows_where(flags))
        if isinstance(key, slice):
            return self.iloc._get(key) if is_by_position(key) else self.loc._get(key)
        if isinstance(key, Columnar):
            return self._where(key, NO_DEFAULT, True)
        if pd.api.types.is_hashable(key) and (pd.api.types.is_scalar(key) or isinstance(key, tuple)):
            return self._labelled(key)
        require_that(isinstance(key, list | np.ndarray | pd.Index | Index | Series), "that key")
        labels = self._labels
        if isinstance(key, list) and labels.nlevels == 1 and labels.is_unique and all(map(self._has, key)):
            return self._only([labels.get_loc(each) for each in key])
        return self._as_modelled(self._model().loc[to_host(key)])

    def _put(self, label: Hashable, column: Column, at: int | None = None) -> None:
        labels, columns = self._labels, list(self._columns)
        if at is None and label in labels:
            columns[self._place(label)] = column
        else:
            at = len(columns) if at is None else at
            labels = labels.insert(at, label)
            columns.insert(at, column)
        self.__dict__.update(_columns=columns, _labels=labels)

    def _for_assigning(self, value: Any) -> Column:
        """An empty frame takes its rows from the first values that it is given."""
        if len(self) or pd.api.types.is_scalar(value) or not len(value):
            return column_for(value, self._index)
        require_that(not self._columns and self._index._names == [None], "an empty frame")
        column = line_of(value, self._device)
        index = value._index if isinstance(value, Series) else Index._counting(len(column), self._device)
        self._index = Index._of(index._labels, index._names)
        return column

    @native
    def __setitem__(self, key: Any, value: Any) -> None:
        value = self._own(value)
        require_that(pd.api.types.is_scalar(value) or hasattr(value, "__len__"), "that value")
        if isinstance(key, Columnar):
            require_that(pd.api.types.is_scalar(value), "that value")
            columns = self._where(key, value, False)._columns
            are_kept = (a.dtype == b.dtype for a, b in zip(columns, self._columns, strict=True))
            require_that(pd.isna(value) or all(are_kept), "a value of another type")
            self._columns = columns
        elif is_by_position(key) or self._flags_of(key) is not None:
            require_that(pd.api.types.is_scalar(value), "that value")
            (self.iloc if is_by_position(key) else self.loc)._set(key, value)
        elif isinstance(key, list | pd.Index):
            require_that(self._labels.nlevels == 1 and self._labels.is_unique and len(self), "those columns")
            if isinstance(value, Columnar) and len(value._columns) == len(key):
                parts: list[Any] = [value._series(place) for place in range(len(key))]
            elif isinstance(value, np.ndarray | Array) and value.shape == (len(self), len(key)):
                parts = [value[:, place] for place in range(len(key))]
            else:
                require_that(pd.api.types.is_scalar(value), "that value")
                parts = [value] * len(key)
            for label, column in zip(key, [column_for(each, self._index) for each in parts], strict=True):
                self._put(label, column)
        else:
            require_that(pd.api.types.is_scalar(key) or isinstance(key, tuple), "that key")
            if self._labels.nlevels > 1 and not isinstance(key, tuple):
                require_that(key not in self._labels, "columns with several levels")
            elif key in self._labels:
                self._place(key)
            self._put(key, self._for_assigning(value))

    def __delitem__(self, key: Hashable) -> None:
        self._become(self._without([key]))

    def pop(self, item: Hashable) -> Any:
        found = self[item]
        del self[item]
        return found

    @native
    def insert(self, loc: int, column: Hashable, value: Any) -> None:
        if column in self._labels:
            raise ValueError(f"cannot insert {column}, already exists")
        require_that(pd.api.types.is_scalar(value) or hasattr(value, "__len__"), "that value")
        require_that(type(loc) is int and 0 <= loc <= len(self._columns), "that place")
        self._put(column, self._for_assigning(self._own(value)), loc)

    def assign(self, /, **columns: Any) -> Self:
        frame = self.copy()
        for label, value in columns.items():
            frame[label] = value(frame) if callable(value) else value
        return frame

    @native
    def rename(
        self, mapper: Any = None, *, index: Any = None, columns: Any = None, axis: Any = None, errors: str = "ignore"
    ) -> Self:
        index, columns = self._by_axis(mapper, axis, index, columns)
        frame, labels = self.copy(), self._labels
        if type(columns) is dict and errors == "ignore" and labels.dtype == "str":
            frame._labels = pd.Index(
                [columns.get(each, each) for each in labels.tolist()], name=labels.name, tupleize_cols=False
            )
        elif columns is not None:
            frame._labels = pd.DataFrame(columns=labels).rename(columns=to_host(columns), errors=errors).columns
        if index is not None:
            report("DataFrame.rename", "the rows' labels")
            frame.index = pd.DataFrame(index=self._index._pandas()).rename(index=to_host(index), errors=errors).index
        return frame

    @native
    def add_prefix(self, prefix: str) -> Self:
        return self._as_modelled(self._model().add_prefix(prefix))

    @native
    def add_suffix(self, suffix: str) -> Self:
        return self._as_modelled(self._model().add_suffix(suffix))

    @native
    def filter(self, arg: Any = None, like: Any = None, regex: Any = None, *, items: Any = None) -> Self:
        items = arg if items is None else items
        require_that(items is None or (isinstance(items, list) and all(type(each) is str for each in items)), "a mask")
        return self._as_modelled(self._model().filter(items=items, like=like, regex=regex))

    @native
    def select_dtypes(self, include: Any = None, exclude: Any = None) -> Self:
        model = self._of(self._columns, pd.RangeIndex(len(self._columns)), self._index).head(0)._pandas()
        return self._only(model.select_dtypes(include, exclude).columns.tolist())
