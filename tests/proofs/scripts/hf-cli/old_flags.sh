#!/bin/bash -e
source start_hub.sh
hf download lab/tiny config.json --resume-download --local-dir one
hf download lab/tiny model.onnx --local-dir-use-symlinks=False --local-dir one
test "$(files_in one)" = "config.json model.onnx"
