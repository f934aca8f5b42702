"""Write a network for ONNX Runtime from a model's published weights, with its large products in 8 bits.

ONNX Runtime's own quantiser gives all the rows of a product one scale. These models have a few values that
are hundreds of times the rest, which then round to nothing, and a picture's result depends on its batch.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

Array = NDArray[np.float32]

_OWN_OPERATORS = "com.microsoft"
_BLOCK = 32
# It spreads a large value over its block, and is its own inverse (Ashkboos et al. 2024).
_HADAMARD: Array = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32) / np.float32(2**0.5)] * 5)
_WEIGHT_STEPS = 63  # With more, the sums of a processor without VNNI overflow.
_LARGE = 4_096  # Bytes. Larger constants go to the file of weights.


@dataclass(frozen=True)
class Signature:
    inputs: Mapping[str, type]
    outputs: Sequence[str]


class Network:
    """Builds an ONNX graph. A method that adds a node or a constant returns the name of its result."""

    def __init__(self, published: Path, weights: BinaryIO) -> None:
        self._published: Any = safe_open(published, "np", backend="pread")
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._numbers = count()
        self._hadamard = self.constant(_HADAMARD)

    def published(self, name: str) -> Array:
        return np.asarray(self._published.get_tensor(name), np.float32)

    def constant(self, value: ArrayLike, kind: type = np.float32) -> str:
        array: NDArray[Any] = np.asarray(value, kind)
        tensor = numpy_helper.from_array(array, f"c{next(self._numbers)}")
        if array.nbytes > _LARGE:
            place = self._weights.seek(-(-self._weights.tell() // _LARGE) * _LARGE)
            self._weights.write(tensor.raw_data)
            onnx.external_data_helper.set_external_data(
                tensor, Path(self._weights.name).name, place, array.nbytes
            )
            tensor.ClearField("raw_data")
        self._constants.append(onnx.TensorProto.FromString(tensor.SerializeToString()))
        return tensor.name

    def __call__(self, operator: str, *inputs: str, more: Sequence[str] = (), **attributes: Any) -> str:
        """Add an operator, and return its first output's name. `more` names its further outputs."""
        result = f"v{next(self._numbers)}"
        domain = "" if onnx.defs.has(operator) or operator.startswith("Simplified") else _OWN_OPERATORS
        self._nodes.append(helper.make_node(operator, inputs, [result, *more], domain=domain, **attributes))
        return result

    def shaped(self, value: str, *shape: int) -> str:
        return self("Reshape", value, self.constant(shape, np.int64))

    def split(self, value: str, parts: int) -> list[str]:
        others = [f"{value}.{at}" for at in range(1, parts)]
        return [self("Split", value, more=others, axis=-1, num_outputs=parts), *others]

    def linear(self, rows: str, *layers: str) -> str:
        """Apply the published linear layers of these names, with their results concatenated."""
        names = set(self._published.keys())
        biases = [self.published(f"{one}.bias") for one in layers if f"{one}.bias" in names]
        result = self.product(rows, np.concatenate([self.published(f"{one}.weight") for one in layers]))
        return self("Add", result, self.constant(np.concatenate(biases))) if biases else result

    def product(self, rows: str, weight: Array) -> str:
        """`rows` times the transposed `weight`. Each row of either has a scale of its own."""
        weight = (weight.reshape(-1, _BLOCK) @ _HADAMARD).reshape(weight.shape)
        rows = self(
            "Reshape", self("MatMul", self.shaped(rows, -1, _BLOCK), self._hadamard), self("Shape", rows)
        )
        steps = np.maximum(np.abs(weight).max(axis=1), 1e-9) / _WEIGHT_STEPS
        whole = self.constant(np.rint(weight / steps[:, None]).T, np.int8)
        last = self.constant([-1], np.int64)
        largest = self("Max", self("ReduceMax", self("Abs", rows), last), self.constant(1e-9))
        step, zero = self.constant(1 / 127), self.constant(128, np.uint8)
        rounded = self("QuantizeLinear", self("Div", rows, largest), step, zero)
        return self(
            "Mul", self("MatMulIntegerToFloat", rounded, whole, step, self.constant(steps), zero), largest
        )

    def save(self, file: Path, ends: Signature) -> None:
        def described(name: str, kind: type = np.float32) -> onnx.ValueInfoProto:
            return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None)

        given = [described(*pair) for pair in ends.inputs.items()]
        graph = helper.make_graph(
            self._nodes, file.stem, given, list(map(described, ends.outputs)), self._constants
        )
        sets = [helper.make_opsetid("", 21), helper.make_opsetid(_OWN_OPERATORS, 1)]
        onnx.save(helper.make_model(graph, opset_imports=sets, ir_version=10), file)


def write_network(layout: Callable[[Network], Signature], published: Path, file: Path) -> None:
    """Write a layout as an ONNX file. Its weights go to a file beside it, one layer at a time."""
    with file.with_name("weights").open("wb") as weights:
        network = Network(published, weights)
        network.save(file, layout(network))
