#!/bin/bash -e
source start_hub.sh
huggingface-cli download --resume-download lab/tiny --local-dir all --local-dir-use-symlinks False
huggingface-cli download lab/tiny --include "*.json" "*.onnx" --local-dir included
huggingface-cli download lab/tiny --exclude "*.md" "*.bin" --local-dir rest

test "$(files_in all)" = "config.json model.onnx notes.md weights.bin"
test "$(files_in included)" = "config.json model.onnx"
test "$(files_in rest)" = "config.json model.onnx"
