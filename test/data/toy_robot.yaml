name: toy
cameras: [front, side]
groups:
  arm:
    - {name: shoulder, lower: -2, upper: 2, max_speed: 3, max_shift: 0.1}
    - {name: elbow, lower: -2, upper: 2, max_speed: 3, max_shift: 0.1}
