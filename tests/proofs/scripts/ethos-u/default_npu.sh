#!/bin/bash -e
python tiny_tflite.py
vela model.tflite
python read_npu.py output/model_vela.tflite
