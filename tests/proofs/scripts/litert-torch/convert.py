import ai_edge_torch

convert = ai_edge_torch.convert
