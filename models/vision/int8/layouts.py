"""The layers of SigLIP's two towers and of SmolVLM, under the names of their published weights."""

from collections.abc import Callable, Mapping

import numpy as np

from cutline.models.vision.int8 import shapes
from cutline.models.vision.int8.network import Network, Signature
from cutline.models.vision.int8.shapes import HEADS, PATCH, SHUFFLE, WIDTH

_LONGEST = 256  # Tokens of a question with its answer.
_ROTARY_BASE = 100_000


def image_encoder(net: Network) -> Signature:
    """Build SigLIP's image encoder, from a picture to its vector."""
    tokens, head = _vision_tower(net, "vision_model"), "vision_model.head"
    weight, bias = (net.published(f"{head}.attention.in_proj_{part}") for part in ("weight", "bias"))
    query = net.constant(net.published(f"{head}.probe") @ weight[:WIDTH].T)
    keys, values = (net.product(tokens, one) for one in np.split(weight[WIDTH:], 2))
    attended = net("MultiHeadAttention", query, keys, values, net.constant(bias), num_heads=HEADS)
    pooled = net.linear(attended, f"{head}.attention.out_proj")
    vector = net("Add", pooled, _mlp(net, f"{head}.mlp", _normed(net, f"{head}.layernorm", pooled)))
    return Signature({"pixels": np.float32}, [vector])


def text_encoder(net: Network) -> Signature:
    """Build SigLIP's text encoder, from token ids to a vector."""
    places = net.constant(net.published("text_model.embeddings.position_embedding.weight"))
    tokens = net("Add", _embedded(net, "text_model.embeddings.token_embedding"), places)
    last = _normed(net, "text_model.final_layer_norm", _last(net, _encoded(net, "text_model", tokens)))
    return Signature({"ids": np.int64}, [net.linear(last, "text_model.head")])


def vision_encoder(net: Network) -> Signature:
    """Build SmolVLM's vision encoder, from a picture to its tokens in the prompt."""
    across = shapes.SMOLVLM_SIDE // PATCH // SHUFFLE
    squares = net.shaped(_vision_tower(net, "model.vision_model"), across, SHUFFLE, across, SHUFFLE * WIDTH)
    joined = net.shaped(net("Transpose", squares, perm=[0, 2, 1, 3]), 1, across**2, -1)
    return Signature({"pixels": np.float32}, [net.linear(joined, "model.connector.modality_projection.proj")])


def token_embedding(net: Network) -> Signature:
    """Build SmolVLM's token embedding, from token ids to the decoder's input."""
    return Signature({"ids": np.int64}, [_embedded(net, "model.text_model.embed_tokens")])


def decoder(net: Network) -> Signature:
    """Build SmolVLM's decoder, from new tokens and the KV cache to the next logits and the new cache."""
    rates = _ROTARY_BASE ** -(np.arange(0, shapes.HEAD_WIDTH, 2) / shapes.HEAD_WIDTH)
    turns = [net.constant(wave(np.outer(np.arange(_LONGEST), rates))) for wave in (np.cos, np.sin)]
    before, after = ([f"{time}{at}" for at in range(shapes.KV_CACHE_TENSORS)] for time in ("before", "after"))

    def normed(name: str, tokens: str) -> str:
        scale = net.constant(net.published(f"{name}.weight"))
        return net("SimplifiedLayerNormalization", tokens, scale, epsilon=1e-5, axis=-1)

    tokens = "tokens"
    for at in range(shapes.DECODER_LAYERS):
        layer, own = f"model.text_model.layers.{at}", slice(2 * at, 2 * at + 2)
        asked = _qkv(net, layer, normed(f"{layer}.input_layernorm", tokens))
        attended = net(
            "GroupQueryAttention",
            *(asked, "", "", *before[own], "last", "length", *turns),
            more=after[own],
            num_heads=shapes.DECODER_HEADS,
            kv_num_heads=shapes.KV_HEADS,
            do_rotary=1,
        )
        tokens = net("Add", tokens, net.linear(attended, f"{layer}.self_attn.o_proj"))
        ready = normed(f"{layer}.post_attention_layernorm", tokens)
        gate, up = net.split(net.linear(ready, f"{layer}.mlp.gate_proj", f"{layer}.mlp.up_proj"), 2)
        gated = net("Mul", net("QuickGelu", gate, alpha=1.0), up)
        tokens = net("Add", tokens, net.linear(gated, f"{layer}.mlp.down_proj"))
    scores = net.linear(normed("model.text_model.norm", _last(net, tokens)), "lm_head")
    inputs: dict[str, type] = {"tokens": np.float32, "last": np.int32, "length": np.int32}
    return Signature(inputs | dict.fromkeys(before, np.float32), [scores, *after])


LAYOUTS: Mapping[str, Callable[[Network], Signature]] = {
    one.__name__: one for one in (image_encoder, text_encoder, vision_encoder, token_embedding, decoder)
}


def _vision_tower(net: Network, name: str) -> str:
    weights = (net.published(f"{name}.embeddings.patch_embedding.{part}") for part in ("weight", "bias"))
    grid = net("Conv", "pixels", *map(net.constant, weights), strides=[PATCH, PATCH])
    places = net.published(f"{name}.embeddings.position_embedding.weight")
    tokens = net(
        "Add", net("Transpose", net.shaped(grid, 1, WIDTH, -1), perm=[0, 2, 1]), net.constant(places)
    )
    return _normed(net, f"{name}.post_layernorm", _encoded(net, name, tokens))


def _encoded(net: Network, name: str, tokens: str) -> str:
    for layer in (f"{name}.encoder.layers.{at}" for at in range(shapes.LAYERS)):
        asked = _qkv(net, layer, _normed(net, f"{layer}.layer_norm1", tokens))
        attended = net("MultiHeadAttention", *net.split(asked, 3), num_heads=HEADS)
        tokens = net("Add", tokens, net.linear(attended, f"{layer}.self_attn.out_proj"))
        tokens = net("Add", tokens, _mlp(net, f"{layer}.mlp", _normed(net, f"{layer}.layer_norm2", tokens)))
    return tokens


def _qkv(net: Network, layer: str, tokens: str) -> str:
    """The queries, the keys and the values, side by side."""
    return net.linear(tokens, *(f"{layer}.self_attn.{one}_proj" for one in "qkv"))


def _mlp(net: Network, name: str, tokens: str) -> str:
    return net.linear(net("FastGelu", net.linear(tokens, f"{name}.fc1")), f"{name}.fc2")


def _normed(net: Network, name: str, tokens: str) -> str:
    weights = (net.constant(net.published(f"{name}.{part}")) for part in ("weight", "bias"))
    return net("LayerNormalization", tokens, *weights, epsilon=1e-6)


def _embedded(net: Network, name: str) -> str:
    table = net.constant(net.published(f"{name}.weight"), np.float16)
    return net("CastLike", net("Gather", table, "ids"), net.constant(0))


def _last(net: Network, tokens: str) -> str:
    return net("Gather", tokens, net.constant(-1, np.int64), axis=1)
