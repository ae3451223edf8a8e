"""Machine learning on any device, with scikit-learn's names, parameters and attributes."""

# ruff: noqa: E402
from sateen._installation import require

require("sklearn", "ml")

from sateen.ml._decomposition import PCA, TruncatedSVD
from sateen.ml._forests import RandomForestClassifier, RandomForestRegressor
from sateen.ml._kmeans import KMeans
from sateen.ml._linear import ElasticNet, Lasso, LinearRegression, Ridge
from sateen.ml._logistic import LogisticRegression
from sateen.ml._neighbours import DBSCAN, KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sateen.ml._scaling import StandardScaler
from sateen.ml._svm import SVC, SVR

__all__ = [
    "DBSCAN", "PCA", "SVC", "SVR", "ElasticNet", "KMeans", "KNeighborsClassifier", "KNeighborsRegressor", "Lasso",
    "LinearRegression", "LogisticRegression", "NearestNeighbors", "RandomForestClassifier", "RandomForestRegressor",
    "Ridge", "StandardScaler", "TruncatedSVD",
]  # fmt: skip

# Pickles name each class by this, wherever its source moves.
for _name in __all__:
    globals()[_name].__module__ = __name__
