demonstrations: 2500
rollouts: 2000
precise: true
doubt: 0.02
base: {steps: 2000, batch: 256}
adapt: {steps: 2000, batch: 512, learning_rate: 0.0015}
pose: {steps: 6000, batch: 256}
encoder: {steps: 1000, batch: 32, learning_rate: 0.001}
paper: {steps: 4200, batch: 32, learning_rate: 0.0015}
