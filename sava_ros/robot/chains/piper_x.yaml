# Joint frames from AgileX's agx_arm_urdf (MIT). The capsules are our own estimates.
joints:
  - {xyz: [0, 0, 0.123], rpy: [0, 0, 3.1415926]}
  - {rpy: [-1.5707963, -3.005806, -3.1415926]}
  - {xyz: [0.28503, 0, 0], rpy: [0, 0, 2.8380798]}
  - {xyz: [0.27364, 0, 0], rpy: [0, 0, 0.0806342]}
  - {xyz: [0.07466, 0, 0], rpy: [-1.5707963, 1.5707963, 0]}
  - {xyz: [0, -0.035, 0], rpy: [1.5707963, 0, 0]}
capsules:
  - {part: upper arm, link: 2, start: [0.05, 0, 0], end: [0.285, 0, 0], radius: 0.05}
  - {part: forearm, link: 3, start: [0.05, 0, 0], end: [0.274, 0, 0], radius: 0.045}
  - {part: wrist, link: 4, start: [0.035, 0, 0], end: [0.075, 0, 0], radius: 0.05}
  - {part: tool, link: 6, start: [-0.05, 0, 0.04], end: [0.05, 0, 0.04], radius: 0.04}
  - {part: tool, link: 6, start: [-0.045, 0, 0.09], end: [0.045, 0, 0.09], radius: 0.025}
  - {part: tool, link: 6, start: [-0.05, 0, 0.125], end: [0.05, 0, 0.125], radius: 0.018}
simulated_bases:
  left_arm: {xyz: [0, 0.47, 0], rpy: [0, 0, -1.5707963]}
  right_arm: {xyz: [0, -0.47, 0], rpy: [0, 0, 1.5707963]}
