"""A model apart from its estimator, and its file."""

import os
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import numpy as np

from sateen._devices import Device
from sateen._estimators import result_for
from sateen._native import Array
from sateen._writing import replacing
from sateen.boost import _lightgbm_format, _xgboost_format
from sateen.boost._examples import category_columns, is_frame, take_matrix
from sateen.boost._model import Model, by_rows, linked

File = str | os.PathLike[str]


class Booster:
    """It is pickled as its file's text."""

    _format: ModuleType
    _title: str
    _model: Model

    @classmethod
    def _of(cls, model: Model) -> Self:
        made = cls.__new__(cls)
        made._model = model
        return made

    def _read(self, content: bytes | bytearray | str, name: object = "the model") -> None:
        try:
            with np.errstate(all="ignore"):
                model = self._format.read(content if isinstance(content, str) else content.decode("utf-8-sig"))
            model.trees.on(Device().id)
        except KeyError as error:
            raise ValueError(f"{name} is not a model in {self._title}: it lacks {error}") from None
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise ValueError(f"{name} is not a model in {self._title}: {error}") from None
        self._model = model

    def _text(self) -> str:
        return self._format.written(self._model)  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, str]:
        return {"text": self._text()}

    def __setstate__(self, state: dict[str, str]) -> None:
        self._read(state["text"])

    def load_model(self, fname: File | bytes | bytearray) -> None:
        """From a file, or from its bytes. If that fails, the model is as it was."""
        if isinstance(fname, bytes | bytearray):
            self._read(fname)
        else:
            self._read(Path(fname).expanduser().read_bytes(), os.fspath(fname))

    def save_model(self, fname: File) -> Self:
        """The file is written whole or not at all."""
        text = self._text()
        with replacing(Path(fname).expanduser()) as temporary:
            temporary.write_bytes(text.encode())
        return self

    def _matrix(self, X: Any, estimator: Any = None, missing: float = np.nan, device: Any = None) -> Array:
        model = self._model
        x = take_matrix(
            estimator,
            X,
            model.categories,
            reset=False,
            as_xgboost=self._format is _xgboost_format,
            missing=missing,
            device=device,
        )
        if x.shape[1] != model.trees.features:
            raise ValueError(f"X has {x.shape[1]} features, but the model is expecting {model.trees.features}")
        return x


class XGBBooster(Booster):
    """What `get_booster` gives. Its file is XGBoost's JSON."""

    _format = _xgboost_format
    _title = "XGBoost's JSON"

    def __init__(self, model_file: File | bytes | bytearray) -> None:
        self.load_model(model_file)

    def save_model(self, fname: File) -> Self:
        if Path(fname).suffix == ".ubj":
            raise NotImplementedError("UBJSON is not supported: name the file .json")
        return super().save_model(fname)

    def _read(self, content: bytes | bytearray | str, name: object = "the model") -> None:
        if content[:2] == b"{L":
            raise NotImplementedError(f"{name} is UBJSON, which is not supported: have XGBoost save it as .json")
        super()._read(content, name)

    def save_raw(self, raw_format: str = "json") -> bytearray:
        if raw_format != "json":
            raise NotImplementedError(f"only JSON is supported, not {raw_format!r}")
        return bytearray(self._text().encode())

    @property
    def feature_names(self) -> list[str] | None:
        return self._model.names

    def num_boosted_rounds(self) -> int:
        return self._model.rounds

    def num_features(self) -> int:
        return self._model.trees.features

    def _importances(self, kind: str) -> Any:
        fields = {"weight": None, "gain": "gain", "total_gain": "gain", "cover": "hessian", "total_cover": "hessian"}
        if kind not in fields:
            raise ValueError(f"importance_type must be one of {list(fields)}, not {kind!r}")
        totals = self._model.trees.totals
        return totals(fields[kind]) / (np.maximum(totals(None), 1) if kind in ("gain", "cover") else 1)

    def get_score(self, *, importance_type: str = "weight") -> dict[str, float]:
        names, scores = self._model.names, self._importances(importance_type).tolist()
        return {names[k] if names else f"f{k}": scores[k] for k in np.flatnonzero(self._model.trees.totals(None))}


def refuse_contributions(pred_contrib: bool) -> None:
    if pred_contrib:
        raise NotImplementedError("SHAP values are not supported: LightGBM can find them from the saved model")


class LGBMBooster(Booster):
    """What `booster_` is. Its file is LightGBM's text."""

    _format = _lightgbm_format
    _title = "LightGBM's text format"

    def __init__(self, *, model_file: File | None = None, model_str: str | None = None) -> None:
        if model_file is not None:
            self.load_model(model_file)
        elif model_str is not None:
            self._read(model_str)
        else:
            raise TypeError("a booster needs model_file or model_str")

    def _matrix(self, X: Any, estimator: Any = None, missing: float = np.nan, device: Any = None) -> Array:
        model = self._model
        if model.names and not (model.categories or model.categorical) and (places := category_columns(X)):
            raise ValueError(f"the model was fitted to 0 columns of categories, and X has {len(places)}")
        has_its_names = is_frame(X) and _lightgbm_format.as_named(X.columns) == model.names
        return super()._matrix(X, None if has_its_names else estimator, missing, device)

    def model_to_string(self) -> str:
        return self._text()

    def current_iteration(self) -> int:
        return self._model.rounds

    def num_trees(self) -> int:
        return len(self._model.trees)

    def num_feature(self) -> int:
        return self._model.trees.features

    def feature_name(self) -> list[str]:
        return self._model.names or _lightgbm_format.plain_names(self.num_feature())

    def feature_importance(self, importance_type: str = "split") -> Any:
        if importance_type not in ("split", "gain"):
            raise ValueError(f"importance_type must be 'split' or 'gain', not {importance_type!r}")
        totals = self._model.trees.totals
        return totals("gain") if importance_type == "gain" else totals(None).astype(np.int32)

    def _outputs(
        self, x: Array, start_iteration: int, num_iteration: int | None, raw_score: bool, pred_leaf: bool
    ) -> Array:
        model = self._model
        first = min(max(start_iteration, 0), model.rounds)
        end = min(first + num_iteration, model.rounds) if num_iteration and num_iteration > 0 else model.rounds
        if pred_leaf:
            return model.leaves(x, first, end, _lightgbm_format.leaf_numbers)
        margins = model.margins(x, first, end)
        scale = model.link_slope / (max(end - first, 1) if model.averages else 1)
        return by_rows(margins if raw_score else linked(model.link, margins if scale == 1 else margins * scale))

    def predict(
        self,
        data: Any,
        start_iteration: int = 0,
        num_iteration: int | None = None,
        raw_score: bool = False,
        pred_leaf: bool = False,
        pred_contrib: bool = False,
    ) -> Any:
        refuse_contributions(pred_contrib)
        return result_for(data, self._outputs(self._matrix(data), start_iteration, num_iteration, raw_score, pred_leaf))
