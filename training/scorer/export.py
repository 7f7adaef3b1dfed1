"""The encoder as an int8 ONNX graph of onnxruntime's fused operators."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from training.scorer.encoder import HEAD_WIDTH, FrameEncoder, Layer
from wordracer.scoring.acoustics import CLASSES
from wordracer.scoring.spectrogram import MELS

# Without VNNI, x86 adds pairs of byte products in 16 bits. 2 × 255 × 63 cannot overflow them, so
# every processor gets the same sums.
LARGEST_WEIGHT = 63
_FUSED = {"DynamicQuantizeMatMul", "MultiHeadAttention", "Gelu"}


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Tensor | list[int], **attributes: object) -> str:
        name = f"n{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if operator in _FUSED else ""
        self.nodes.append(helper.make_node(operator, names, [name], domain=domain, **attributes))
        return name

    def _constant(self, value: Tensor | list[int]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else value.detach().numpy()
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, x: str, weight: Tensor, bias: Tensor | None) -> str:
        scale = weight.abs().amax(1).clamp(1e-8) / LARGEST_WEIGHT
        rounded = (weight.T / scale).round().to(torch.int8).contiguous()
        biases = () if bias is None else ("", bias)
        return self.add("DynamicQuantizeMatMul", x, rounded, scale, *biases)

    def norm(self, x: str, norm: nn.LayerNorm) -> str:
        return self.add("LayerNormalization", x, norm.weight, norm.bias)

    def windows(self, x: str, stride: int) -> str:
        """Each row beside its two neighbours, which makes a convolution a matrix product."""
        padded = self.add("Pad", x, [1, 0, 1, 0])
        taps = [
            self.add("Slice", padded, [start], [stop], [0], [stride])
            for start, stop in enumerate((-2, -1, 1 << 30))
        ]
        return self.add("Concat", *taps, axis=1)

    def layer(self, x: str, layer: Layer) -> str:
        attention, normed = layer.self_attn, self.norm(x, layer.self_attn_layer_norm)
        projections = (attention.q_proj, attention.k_proj, attention.v_proj)
        mixed = self.add(
            "MultiHeadAttention",
            *(self.linear(normed, p.weight, p.bias) for p in projections),
            num_heads=attention.q_proj.out_features // HEAD_WIDTH,
        )
        x = self.add("Add", x, self.linear(mixed, *attention.out_proj.parameters()))
        hidden = self.linear(self.norm(x, layer.final_layer_norm), *layer.fc1.parameters())
        return self.add("Add", x, self.linear(self.add("Gelu", hidden), *layer.fc2.parameters()))


@torch.no_grad()
def export_encoder(encoder: FrameEncoder, path: Path) -> None:
    graph = Graph()
    add = graph.add
    first, second = (conv.weight.mT.flatten(1) for conv in (encoder.conv1, encoder.conv2))
    x = add("Gelu", add("Gemm", graph.windows("mel", 1), first, encoder.conv1.bias, transB=1))
    x = add("Gelu", graph.linear(graph.windows(x, 2), second, encoder.conv2.bias))
    positions = add("Slice", encoder.embed_positions.weight, [0], add("Shape", x, end=1))
    x = add("Unsqueeze", add("Add", x, positions), [0])
    for layer in encoder.layers:
        x = graph.layer(x, layer)
    x = add("Squeeze", graph.norm(x, encoder.norm), [0])
    logits = add("Gemm", x, *encoder.labels.parameters(), transB=1)
    log_probs = add("LogSoftmax", add("Slice", logits, [0], [CLASSES], [1]))
    quality = add("Sigmoid", add("Slice", logits, [CLASSES], [CLASSES + 2], [1]))
    frames = add("Concat", log_probs, quality, axis=1)
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "encoder",
            [helper.make_tensor_value_info("mel", TensorProto.FLOAT, ["rows", MELS])],
            [helper.make_tensor_value_info(frames, TensorProto.FLOAT, ["frames", CLASSES + 2])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    onnx.save(model, path)
