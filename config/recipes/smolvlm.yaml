# Pretrained backbones, cut down until two CPU cores can train and evaluate them.
architecture:
  observation_backbone: HuggingFaceTB/SmolVLM2-256M-Video-Instruct
  frame_backbone: facebook/dinov2-small
  image_size: 64
  frame_size: 70
  vlm_layers: 8
idle_instruction: keep both arms still
demonstrations: 1400
rollouts: 300
doubt: 0.08
base: {steps: 2500, batch: 256}
adapt: {steps: 1500, batch: 256, learning_rate: 0.0015}
pose: {steps: 2000, batch: 128, learning_rate: 0.001}
encoder: {steps: 400, batch: 16, learning_rate: 0.001}
