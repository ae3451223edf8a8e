"""Frames and arrays as the partitions and chunks of Dask's collections, and clusters with a worker for each device.

Importing this registers the back end "sateen" with dask.dataframe and dask.array. It touches no device.
"""

from sateen._installation import require

for _companion in ("dask", "distributed", "pandas", "pyarrow"):
    require(_companion, "dask")

from sateen.dask import _arrays, _frames, _patches, _serializing, _shuffling  # noqa: E402
from sateen.dask._cluster import LocalCluster  # noqa: E402

__all__ = ["LocalCluster"]

for _part in (_arrays, _frames, _patches, _serializing, _shuffling):
    _part.register()
