"""One module for each action. It proposes fixes, or says why it cannot. See `base.Action`."""
