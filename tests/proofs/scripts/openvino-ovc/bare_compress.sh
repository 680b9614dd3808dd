#!/bin/bash -e
python tiny_onnx.py
mo --compress_to_fp16 --input_model model.onnx --output_dir bare
# mo stored FP16 for this flag, and ovc does not. The recipe keeps the flag, and must warn of that.
python check_ir.py bare/model.xml f32
