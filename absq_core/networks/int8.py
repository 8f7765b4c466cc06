"""A BERT-style stack of layers in 8-bit integers, run by ONNX Runtime.

The graph is written out here because exporting one takes longer than most analyses. Each token's
activations get their own scale: RoBERTa has outliers that would swamp a scale shared by a batch,
and a sentence's result would then depend on its neighbours.
"""

from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn

# For a program that imported it before this package could set ORT_DISABLE_TELEMETRY.
onnxruntime.disable_telemetry_events()

# The channels that hold outliers are the same in any text, so one passage is enough to find them.
TYPICAL_TEXT = (
    "We arrived at 8, and the staff were lovely! It wasn't cheap, though: the battery died "
    "(twice), the soup was cold and I'd not go back. Okay room, great view."
)

_LINEAR = """
    {y}_even = Mul({x}, {y}_evening)
    {y}_size = Abs({y}_even)
    {y}_peak = ReduceMax({y}_size, last_axis)
    {y}_unit = Div({y}_even, {y}_peak)
    {y}_bytes = QuantizeLinear({y}_unit, step, zero)
    {y}_product = com.microsoft.MatMulIntegerToFloat({y}_bytes, {y}_weight, step, {y}_scale, zero)
    {y} = Mul({y}_product, {y}_peak)
"""
_SUM = """
    {y}_biased = Add({x}, {x}_bias)
    {y}_sum = Add({y}_biased, {residual})
    {y} = LayerNormalization<epsilon = {{epsilon:.12f}}>({y}_sum, {x}_gain, {x}_shift)
"""
_LAYER = (
    _LINEAR.format(x="in_{n}", y="qkv_{n}")
    + """
    q_{n}, k_{n}, v_{n} = Split<axis = -1, num_outputs = 3>(qkv_{n})
    seen_{n} = com.microsoft.MultiHeadAttention<num_heads = {heads}>(
        q_{n}, k_{n}, v_{n}, qkv_{n}_bias, present)
    """
    + _LINEAR.format(x="seen_{n}", y="mix_{n}")
    + _SUM.format(x="mix_{n}", residual="in_{n}", y="mid_{n}")
    + _LINEAR.format(x="mid_{n}", y="up_{n}")
    + "{activation}"
    + _LINEAR.format(x="wide_{n}", y="down_{n}")
    + _SUM.format(x="down_{n}", residual="mid_{n}", y="in_{next}")
)
_TANH_GELU = "wide_{n} = com.microsoft.FastGelu(up_{n}, up_{n}_bias)"
_BIASED = "biased_{n} = Add(up_{n}, up_{n}_bias) "
_ACTIVATIONS = {
    "gelu": "wide_{n} = com.microsoft.BiasGelu(up_{n}, up_{n}_bias)",
    "gelu_new": _TANH_GELU,
    "gelu_pytorch_tanh": _TANH_GELU,
    "relu": _BIASED + "wide_{n} = Relu(biased_{n})",
    "silu": _BIASED + "wide_{n} = com.microsoft.QuickGelu<alpha = 1.0>(biased_{n})",
}
_GRAPH = """
    <ir_version: 9, opset_import: ["" : 18, "com.microsoft" : 1]>
    layers (float[b, t, w] in_0, int32[b, t] present) => (float[b, t, w] in_{count})
    <int64[1] last_axis = {{-1}}, float step = {{{step}}}, uint8 zero = {{128}}>
    {{ {layers} }}
"""


class Int8Layers:
    """Each call takes one core: see `parallel`."""

    def __init__(self, layers: nn.ModuleList, config: Any, typical: Tensor) -> None:
        """`typical` is the layers' input for TYPICAL_TEXT."""
        peaks = _input_peaks(layers, typical)
        settings = {"heads": config.num_attention_heads, "epsilon": config.layer_norm_eps}
        activation = _ACTIVATIONS[config.hidden_act]
        text = "".join(
            _LAYER.format(n=n, next=n + 1, activation=activation.format(n=n), **settings)
            for n in range(len(layers))
        )
        model = onnx.parser.parse_model(_GRAPH.format(count=len(layers), step=1 / 127, layers=text))
        for number, layer in enumerate(layers):
            for name, values in _constants(layer, number, peaks).items():
                model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Every batch has another shape, so memory that is planned or kept for one is only wasted.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused operator is the slower
        )

    def __call__(self, hidden: Tensor, present: Tensor) -> Tensor:
        inputs = {"in_0": hidden.numpy(), "present": present.int().numpy()}
        return torch.from_numpy(self._session.run(None, inputs)[0])


def _input_peaks(layers: nn.ModuleList, hidden: Tensor) -> dict[nn.Module, Tensor]:
    """For each linear map, the largest value seen in each channel of its input."""
    peaks = {}

    def note(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[linear] = inputs[0].flatten(0, 1).abs().amax(dim=0)

    for module in layers.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(note)
    for layer in layers:
        hidden = layer(hidden)
    return peaks


def _constants(layer: Any, number: int, peaks: dict[nn.Module, Tensor]) -> dict[str, np.ndarray]:
    attention = layer.attention.self
    linears = {
        "qkv": [attention.query, attention.key, attention.value],
        "mix": [layer.attention.output.dense],
        "up": [layer.intermediate.dense],
        "down": [layer.output.dense],
    }
    norms = {"mix": layer.attention.output.LayerNorm, "down": layer.output.LayerNorm}
    values = {}
    for name, parts in linears.items():
        weight = torch.cat([part.weight for part in parts])
        # Channels with outliers hand half of their size over to the weights (SmoothQuant).
        peak = peaks[parts[0]]
        excess = (peak / peak.median()).clamp(min=1).sqrt()
        weight = weight * excess
        values[f"{name}_{number}_evening"] = 1 / excess
        scale = weight.abs().amax(dim=1).clamp(min=1e-8) / _largest_weight()
        values[f"{name}_{number}_weight"] = (weight / scale[:, None]).round_().char().T
        values[f"{name}_{number}_scale"] = scale
        values[f"{name}_{number}_bias"] = torch.cat([part.bias for part in parts])
    for name, norm in norms.items():
        values[f"{name}_{number}_gain"] = norm.weight
        values[f"{name}_{number}_shift"] = norm.bias
    return {name: value.contiguous().numpy() for name, value in values.items()}


def _largest_weight() -> int:
    # Without VNNI, x86 adds pairs of products in 16 bits, which full-range weights overflow.
    capabilities = torch.cpu.get_capabilities()
    has_vnni = capabilities.get("avx512_vnni") or capabilities.get("avx_vnni")
    return 63 if capabilities.get("avx2") and not has_vnni else 127
