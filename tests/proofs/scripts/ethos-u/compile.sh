#!/bin/bash -e
python tiny_tflite.py
vela model.tflite --accelerator-config ethos-u55-128
python read_npu.py output/model_vela.tflite
