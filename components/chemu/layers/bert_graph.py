"""A BERT or RoBERTa encoder as an OpenVINO graph.

It is built straight from the weights: tracing the network takes over a second at every start.
"""

import os
from typing import Any

import numpy
import torch

# OpenVINO would send a usage report on import.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"

import openvino
from openvino import opset13 as ops

from chemu.layers.networks import first_position

_INT8 = 127


def _array(tensor: torch.Tensor) -> numpy.ndarray:
    return tensor.detach().numpy()


def _norm(vectors: Any, norm: torch.nn.LayerNorm) -> Any:
    centred = ops.mvn(vectors, [-1], True, norm.eps, "inside_sqrt")
    return ops.add(ops.multiply(centred, _array(norm.weight)), _array(norm.bias))


def _int8_product(vectors: Any, weight: numpy.ndarray) -> Any:
    """Each piece's vector has a scale of its own, so no sample text is needed, and no outlier is clipped."""
    steps = numpy.maximum(abs(weight).max(axis=1, keepdims=True), 1e-12) / _INT8
    rounded_weight = ops.multiply(ops.convert(ops.constant((weight / steps).round().astype("int8")), "f32"), steps)
    peaks = ops.maximum(ops.reduce_max(ops.abs(vectors), [-1], True), numpy.float32(1e-12))
    low, high = numpy.float32(-(_INT8 + 1) / _INT8), numpy.float32(1)
    rounded = ops.fake_quantize(ops.divide(vectors, peaks), low, high, low, high, 256)
    return ops.multiply(ops.matmul(rounded, rounded_weight, False, True), peaks)


def _layer(vectors: Any, mask: Any, layer: Any, int8: bool) -> Any:
    def linear(inputs: Any, *parts: torch.nn.Linear) -> Any:
        weight = numpy.concatenate([_array(part.weight) for part in parts])
        product = _int8_product(inputs, weight) if int8 else ops.matmul(inputs, weight, False, True)
        return ops.add(product, numpy.concatenate([_array(part.bias) for part in parts]))

    attention, merge = layer.attention.self, layer.attention.output
    width, head_width = attention.query.out_features, attention.attention_head_size
    query, key, value = (
        ops.transpose(ops.reshape(part, [1, -1, width // head_width, head_width], False), [0, 2, 1, 3])
        for part in ops.split(linear(vectors, attention.query, attention.key, attention.value), 2, 3).outputs()
    )
    scores = ops.multiply(ops.matmul(query, key, False, True), numpy.float32(head_width**-0.5))
    attended = ops.matmul(ops.softmax(ops.add(scores, mask), 3), value, False, False)
    attended = ops.reshape(ops.transpose(attended, [0, 2, 1, 3]), [1, -1, width], False)
    vectors = _norm(ops.add(linear(attended, merge.dense), vectors), merge.LayerNorm)
    hidden = ops.gelu(linear(vectors, layer.intermediate.dense), "erf")
    return _norm(ops.add(linear(hidden, layer.output.dense), vectors), layer.output.LayerNorm)


def bert_graph(network: Any, *, int8: bool) -> openvino.Model:
    """From one row of piece ids, padded with -1, to their vectors in half precision."""
    ids = ops.parameter([1, -1], numpy.int64)
    tables = network.embeddings
    places = (
        tables.position_embeddings.weight[first_position(network.config) :] + tables.token_type_embeddings.weight[0]
    )
    positions = ops.range(0, ops.gather(ops.shape_of(ids), 1, 0), 1, "i64")
    vectors = ops.add(
        ops.gather(_array(tables.word_embeddings.weight), ids, 0), ops.gather(_array(places), positions, 0)
    )
    vectors = _norm(vectors, tables.LayerNorm)
    mask = ops.multiply(ops.convert(ops.minimum(ids, numpy.int64(0)), "f32"), numpy.float32(1e4))
    mask = ops.unsqueeze(mask, [1, 2])
    for layer in network.encoder.layer:
        vectors = _layer(vectors, mask, layer, int8)
    return openvino.Model([ops.convert(vectors, "f16")], [ids])
