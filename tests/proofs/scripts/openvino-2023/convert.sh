#!/bin/bash -e
python tiny_onnx.py
mo --input_model model.onnx --data_type FP16 --output_dir fp16
mo --input_model model.onnx --data_type=FP32 --output_dir fp32
mo --input_model model.onnx --data_type half --output_dir half
python -m openvino.tools.mo --input_model model.onnx --output_dir float --data_type float

python check_ir.py fp16/model.xml f16
python check_ir.py fp32/model.xml f32
python check_ir.py half/model.xml f16
python check_ir.py float/model.xml f32
