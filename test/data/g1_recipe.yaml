# Two episodes to learn from, so a small model and few steps.
architecture: {image_size: 16, width: 32, depth: 1, encoder_width: 32}
blindfold: 0.95
base: {steps: 400, batch: 64, learning_rate: 0.001}
adapt: {steps: 3, batch: 8}
pose: {steps: 3, batch: 8}
encoder: {steps: 3, batch: 2}
