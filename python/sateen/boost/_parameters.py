"""An estimator's parameters, of which each must be used or refused."""

import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen._estimators import seed_from


class Parameters:
    def __init__(self, estimator: Any, aliases: dict[str, str], precedence: Callable[[str], Any]) -> None:
        """Of two names for one parameter, that of the higher precedence holds."""
        self._owner = type(estimator).__name__
        given = {name: value for name, value in estimator.get_params(deep=False).items() if value is not None}
        self._given = {aliases.get(name, name): given[name] for name in sorted(given, key=precedence)}
        self._taken = set[str]()

    def take(self, name: str, default: Any = None) -> Any:
        self._taken.add(name)
        return self._given.get(name, default)

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.take(name, default)
        if (word := str(value).lower()) not in ("true", "1", "false", "0"):
            raise ValueError(f"{name} must be True or False, not {value!r}")
        return word in ("true", "1")

    def seed(self) -> int:
        given = self.take("random_state", 0)
        if isinstance(given, np.random.Generator):
            given = given.integers(2**32)
        return seed_from(int(given) % 2**32 if isinstance(given, numbers.Integral) else given)

    def number(self, name: str, default: float, low: float = 0, high: float = np.inf, *, above: bool = False) -> Any:
        """An integer if the default is."""
        value, kind = self.take(name, default), int if isinstance(default, int) else float
        is_number = isinstance(value, numbers.Integral if kind is int else numbers.Real)
        if (
            not is_number
            or not low <= value <= min(high, 2**31 - 1 if kind is int else high)
            or (above and value == low)
        ):
            raise ValueError(
                f"{name} must be {'an integer' if kind is int else 'a number'} in {'(' if above else '['}{low}, "
                f"{high}], not {value!r}"
            )
        return kind(value)

    def choice(self, name: str, *supported: Any) -> Any:
        """The first is the default."""
        value = self.take(name, supported[0])
        if not np.isscalar(value) or value not in supported:
            raise NotImplementedError(
                f"{self._owner} does not support {name}={value!r}, only {' or '.join(map(repr, supported))}"
            )
        return value

    def bins(self, default: int) -> int:
        if (count := self.number("max_bin", default, 2)) > 256:
            raise NotImplementedError(f"{self._owner} does not support max_bin={count}, only up to 256")
        return min(count, 255)

    def refuse_the_rest(self) -> None:
        for name, value in self._given.items():
            if name not in self._taken:
                raise NotImplementedError(f"{self._owner} does not support {name}={value!r}")
