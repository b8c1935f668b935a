architecture: {width: 160}
demonstrations: 2500
rollouts: 4000
precise: true
by_sight: 0.02
doubt: 0.02
correlated: true
base: {steps: 3500, batch: 256}
adapt: {steps: 2000, batch: 512, learning_rate: 0.0015}
pose: {steps: 15000, batch: 256}
encoder: {steps: 1000, batch: 32, learning_rate: 0.001}
paper: {steps: 8000, batch: 32, learning_rate: 0.0015}
