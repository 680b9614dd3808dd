# The wheel keeps its programs beside its libraries.
PATH=$(python -c 'import nvidia.cu13; print(*nvidia.cu13.__path__)')/bin:$PATH

# Lists the GPUs for which `--keep` has left machine code in the folder.
built_for() {
  find "$1" -name '*.cubin' -exec strings {} + | grep -o 'sm_[0-9]*' | sort -u | xargs
}
