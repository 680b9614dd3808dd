#!/bin/bash -e
python tiny_onnx.py
mo --input_model model.onnx --output_dir shaped --input_shape "[1,3,8,8]"
mo --compress_to_fp16=True --input_model model.onnx --output_dir=half
mo --input_model=model.onnx --input "image[1,3,8,8]" --output result --compress_to_fp16=False

python check_ir.py shaped/model.xml f16 1,3,8,8
python check_ir.py half/model.xml f16
python check_ir.py model.xml f32 1,3,8,8
