"""A linear layer with 8-bit weights, on ONNX Runtime. It takes a third of numpy's time."""

from collections.abc import Callable

import numpy
from onnx import TensorProto, helper, numpy_helper

from factmine_extract.local.encoder import Array, open_session

_BLOCK = 32
"""The number of inputs that share a scale. With one for all, DeBERTa's outliers swamp the rest."""
_DOMAIN = "com.microsoft"
_IN_8_BITS = 4
"""The `accuracy_level` at which the inputs are rounded too."""


def linear_layer(weight: Array, bias: Array) -> Callable[[Array], Array]:
    outputs, inputs = weight.shape
    blocks = weight.reshape(outputs, inputs // _BLOCK, _BLOCK)
    scales = numpy.maximum(abs(blocks).max(axis=2), 1e-9) / 127
    rounded = (numpy.rint(blocks / scales[..., None]) + 128).astype(numpy.uint8)
    constants = {"rounded": rounded, "scales": scales.ravel(), "bias": bias}
    node = helper.make_node(
        "MatMulNBits",
        ["x", "rounded", "scales", "", "", "bias"],
        ["y"],
        domain=_DOMAIN,
        K=inputs,
        N=outputs,
        bits=8,
        block_size=_BLOCK,
        accuracy_level=_IN_8_BITS,
    )
    graph = helper.make_graph(
        [node],
        "linear",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, [None, inputs])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_DOMAIN, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
    session = open_session(model.SerializeToString(), keeps_memory=False)
    return lambda x: session.run(None, {"x": numpy.ascontiguousarray(x, numpy.float32)})[0]
