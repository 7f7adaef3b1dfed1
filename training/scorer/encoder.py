"""The first layers of Whisper's encoder, with no padding to 30 s, labelling each frame."""

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from wordracer.scoring.acoustics import CLASSES
from wordracer.scoring.spectrogram import MELS

PRETRAINED = "openai/whisper-base"
HEAD_WIDTH = 64
POSITIONS = 400


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.q_proj = nn.Linear(width, width)
        self.k_proj = nn.Linear(width, width, bias=False)
        self.v_proj = nn.Linear(width, width)
        self.out_proj = nn.Linear(width, width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            projection(x).unflatten(2, (-1, HEAD_WIDTH)).transpose(1, 2)
            for projection in (self.q_proj, self.k_proj, self.v_proj)
        )
        weights = (query @ key.mT / HEAD_WIDTH**0.5 + mask[:, None, None]).softmax(-1)
        return self.out_proj((weights @ value).transpose(1, 2).flatten(2))


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.self_attn_layer_norm = nn.LayerNorm(width)
        self.self_attn = Attention(width)
        self.final_layer_norm = nn.LayerNorm(width)
        self.fc1 = nn.Linear(width, 4 * width)
        self.fc2 = nn.Linear(4 * width, width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        x = x + self.self_attn(self.self_attn_layer_norm(x), mask)
        return x + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(x))))


class FrameEncoder(nn.Module):
    """Parameters are named as in Whisper's checkpoint."""

    def __init__(self, layers: int, width: int = 512) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(MELS, width, 3, padding=1)
        self.conv2 = nn.Conv1d(width, width, 3, stride=2, padding=1)
        self.embed_positions = nn.Embedding(POSITIONS, width)
        self.layers = nn.ModuleList(Layer(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.labels = nn.Linear(width, CLASSES + 2)
        for fixed in (self.conv1, self.conv2, self.embed_positions):
            fixed.requires_grad_(False)

    def forward(self, mel: Tensor, present: Tensor) -> Tensor:
        """Logits for each class and the two qualities; `present` is false on a batch's padding."""
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(mel.mT)))).mT
        x = (x + self.embed_positions.weight[: x.shape[1]]).contiguous()
        mask = torch.where(present, 0.0, -1e4).bfloat16()
        for layer in self.layers:
            x = layer(x, mask)
        return self.labels(self.norm(x)).float()


def pretrained(layers: int) -> FrameEncoder:
    encoder = FrameEncoder(layers)
    with safe_open(hf_hub_download(PRETRAINED, "model.safetensors"), "pt") as file:
        for name, tensor in encoder.state_dict().items():
            if not name.startswith(("norm", "labels")):
                tensor.copy_(file.get_tensor(f"model.encoder.{name}")[: len(tensor)])
    return encoder
