"""LeRobot's SmolVLA for `smolvla.py`, in an environment of its own. It plans one chunk for each line that it reads."""

import json
import sys
from contextlib import redirect_stdout

import numpy as np
import torch
from lerobot.configs.types import FeatureType, PolicyFeature
from lerobot.policies.smolvla.configuration_smolvla import SmolVLAConfig
from lerobot.policies.smolvla.modeling_smolvla import SmolVLAPolicy

settings = json.loads(sys.argv[1])
torch.set_num_threads(settings["threads"])
cameras = [f"observation.images.view{number}" for number in range(settings["views"])]
inputs = {camera: PolicyFeature(FeatureType.VISUAL, (3, 480, 640)) for camera in cameras}
config = SmolVLAConfig(
    input_features=inputs | {"observation.state": PolicyFeature(FeatureType.STATE, (settings["joints"],))},
    output_features={"action": PolicyFeature(FeatureType.ACTION, (settings["joints"],))},
    vlm_model_name=settings["observation_backbone"],
    load_vlm_weights=True,
    num_vlm_layers=settings["vlm_layers"],
    resize_imgs_with_padding=(settings["image_size"],) * 2,
    chunk_size=settings["chunk"],
    n_action_steps=settings["chunk"],
    num_steps=settings["flow_steps"],
    device="cpu",
)
with redirect_stdout(sys.stderr):
    policy = SmolVLAPolicy(config).eval()
backbone = policy.model.vlm_with_expert
words = backbone.processor.tokenizer(settings["instruction"], return_tensors="pt")
frames = np.random.default_rng(0).integers(0, 256, (len(cameras), 1, 480, 640, 3), np.uint8)
print(sum(weight.numel() for weight in backbone.lm_expert.parameters()), flush=True)
for _ in sys.stdin:
    batch = {name: torch.from_numpy(view).permute(0, 3, 1, 2) / 255 for name, view in zip(cameras, frames, strict=True)}
    batch["observation.state"] = torch.zeros(1, settings["joints"])
    batch["observation.language.tokens"] = words.input_ids
    batch["observation.language.attention_mask"] = words.attention_mask.bool()
    with torch.inference_mode():
        print(policy.predict_action_chunk(batch).shape[1], flush=True)
