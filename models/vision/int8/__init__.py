"""The two vision models in 8-bit integers, for a processor. They need ONNX Runtime, and not PyTorch."""
