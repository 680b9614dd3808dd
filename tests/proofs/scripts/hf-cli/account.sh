#!/bin/bash -e
source start_hub.sh
huggingface-cli login --token hf_made_up
huggingface-cli whoami > user.txt
grep tester user.txt
test -s ~/.cache/huggingface/token
huggingface-cli logout
test ! -e ~/.cache/huggingface/token
