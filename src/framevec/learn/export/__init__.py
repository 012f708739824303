"""From torch networks to the ONNX graphs and arrays that the runtime opens."""
