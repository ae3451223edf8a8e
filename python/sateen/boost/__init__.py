"""Gradient boosting on any device, with the parameters and the files of XGBoost and of LightGBM."""

# ruff: noqa: E402
from sateen._installation import require

require("sklearn", "ml")

from sateen.boost._booster import LGBMBooster, XGBBooster
from sateen.boost._lightgbm import LGBMClassifier, LGBMRanker, LGBMRegressor
from sateen.boost._lightgbm_watching import early_stopping, log_evaluation
from sateen.boost._xgboost import XGBClassifier, XGBRanker, XGBRegressor

__all__ = [
    "LGBMBooster", "LGBMClassifier", "LGBMRanker", "LGBMRegressor", "XGBBooster", "XGBClassifier", "XGBRanker",
    "XGBRegressor", "early_stopping", "log_evaluation",
]  # fmt: skip

# Pickles name each class by this, wherever its source moves.
for _name in __all__:
    globals()[_name].__module__ = __name__
