#!/bin/bash -e
python tiny_onnx.py
ovc --input_model model.onnx --output_dir converted
python check_ir.py converted/model.xml f16
