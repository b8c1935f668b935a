# The paper's models, for a real robot and a GPU with 24 GB. `--method paper` also trains them as the paper does.
# The paper gives the backbones, the DiT's depth and its 340M parameters. The other figures are ours, and untuned.
architecture:
  observation_backbone: Qwen/Qwen3.5-0.8B
  frame_backbone: facebook/dinov3-vits16-pretrain-lvd1689m
  image_size: 256
  width: 1536
  depth: 8
  heads: 16
  encoder_width: 256
  chunk: 32
  max_prefix: 12
  flow_steps: 10
base: {steps: 30000, batch: 128, slices: 4, learning_rate: 0.0003}
adapt: {steps: 15000, batch: 128, slices: 4, learning_rate: 0.0002}
pose: {steps: 20000, batch: 256, learning_rate: 0.001}
encoder: {steps: 3000, batch: 32, learning_rate: 0.0005}
paper: {steps: 20000, batch: 16, slices: 4, learning_rate: 0.0002}
