exec 3< <(exec python hub.py 2> hub.log)
trap "kill $!" EXIT
# An empty address would mean the real hub.
read -r HF_ENDPOINT <&3 || exit
export HF_ENDPOINT

# With a new file of this name, hf does not look for an update.
mkdir -p ~/.cache/huggingface
touch ~/.cache/huggingface/.check_for_update_done

files_in() {
  ls "$1" | xargs
}
