#!/usr/bin/env bash
# The bindings import without TensorRT or a GPU if its libraries and their functions seem to exist.
set -euo pipefail
bindings=$1/tensorrt_bindings/tensorrt.so

nm --dynamic --undefined-only "$bindings" |
  awk '$1 == "U" && $2 !~ /@|^_?Py/ { print "void " $2 "(void) { __builtin_trap(); }" }' > empty.c
for library in $(readelf --dynamic "$bindings" | grep -o 'libnv[a-z_]*\.so\.[0-9]*'); do
  cc -shared -fPIC empty.c -o "$library"
done
LD_LIBRARY_PATH=$PWD python "$(dirname "$0")/list_names.py" > names.txt
