"""ONNX's own tests of each operator that Sateen has."""

import warnings

import numpy as np
import pytest
from onnx import numpy_helper
from onnx.backend.test.case.node import collect_testcases

from sateen import vision
from sateen.vision._onnx.registry import OPERATORS

pytestmark = [pytest.mark.xdist_group("onnx nodes"), pytest.mark.full]


@pytest.fixture(scope="module")
def cases():
    with warnings.catch_warnings(action="ignore"):
        return [each for each in collect_testcases(None) if len(each.model.graph.node) == 1]


def plain(value):
    return numpy_helper.to_array(value) if hasattr(value, "raw_data") else value


def is_ordinary(value):
    """Not a sequence, an optional, a string, or a float or an integer that NumPy itself lacks."""
    return isinstance(value, np.ndarray | np.generic) and value.dtype.isbuiltin == 1 and value.dtype.kind in "biuf"


@pytest.mark.parametrize("operator", sorted(OPERATORS))
def test_operator(cases, operator):
    passed = 0
    for case in (each for each in cases if each.model.graph.node[0].op_type == operator):
        for given in case.data_sets:
            inputs, wanted = ([plain(each) for each in part] for part in given)
            if (
                not all(map(is_ordinary, [*inputs, *wanted]))
                or case.name == "test_convtranspose_3d"
                or case.name.startswith("test_scatternd_")
                or "identity_opt" in case.name
            ):
                with pytest.raises(vision.UnsupportedModelError):
                    vision.Model(case.model)
                continue
            found = vision.Model(case.model).run(*inputs)
            for ours, theirs in zip(found if len(wanted) > 1 else [found], wanted, strict=True):
                assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), case.name
                np.testing.assert_allclose(ours.get(), theirs, case.rtol, case.atol, err_msg=case.name)
            passed += 1
    assert passed > 0
