from argparse import Namespace

import torch

torch.save({"weights": torch.ones(2), "options": Namespace(epochs=3)}, "checkpoint.pt")
torch.save(torch.nn.Linear(2, 5), "model.pt")

assert torch.load("checkpoint.pt")["options"].epochs == 3
assert torch.load("checkpoint.pt", "cpu")["weights"].tolist() == [1, 1]
assert torch.load("model.pt", map_location="cpu").out_features == 5

# These two would fail if they got the keyword.
assert torch.load("model.pt", weights_only=False).in_features == 2
torch.jit.trace(torch.nn.ReLU(), torch.ones(1)).save("traced.pt")
assert torch.jit.load("traced.pt")(torch.tensor([-1.0])).item() == 0
