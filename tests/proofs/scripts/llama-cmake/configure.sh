#!/bin/bash -e
# Configuring writes into the sources, so it gets its own.
tar -xzf "$SOURCES"/llama_cpp_python-*.tar.gz --strip-components=1
cmake -B build -DLLAMA_CUBLAS=on
