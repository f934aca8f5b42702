"""The sizes of the published models. All three encoders have the size that is called base."""

PATCH, LOOK_SIDE, SCENE_SIDE = 16, 224, 512
LAYERS, HEADS, WIDTH = 12, 12, 768
SHUFFLE = 4  # SmolVLM makes one token of each square of so many patches a side.
DECODER_LAYERS, DECODER_HEADS, MEMORY_HEADS, HEAD_WIDTH = 32, 15, 5, 64
MEMORIES = 2 * DECODER_LAYERS  # The keys and the values of each layer.
