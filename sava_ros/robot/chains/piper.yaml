# Joint frames from AgileX's agx_arm_urdf (MIT), for firmware S-V1.6-3 and later. The capsules are our own estimates.
joints:
  - {xyz: [0, 0, 0.123]}
  - {rpy: [1.5707963, -0.1357866, -3.1415926]}
  - {xyz: [0.28503, 0, 0], rpy: [0, 0, -1.7938494]}
  - {xyz: [-0.02198, -0.25075, 0], rpy: [1.5707963, 0, 0]}
  - {rpy: [-1.5707963, 0, 0]}
  - {xyz: [0.000088259, -0.091, 0], rpy: [1.5707963, 0, 0]}
capsules:
  - {part: upper arm, link: 2, start: [0.05, 0, 0], end: [0.285, 0, 0], radius: 0.05}
  - {part: forearm, link: 3, start: [-0.016, -0.05, 0], end: [-0.022, -0.251, 0], radius: 0.045}
  - {part: wrist, link: 5, start: [0, -0.04, 0], end: [0, -0.08, 0], radius: 0.04}
  - {part: tool, link: 6, start: [0, -0.05, 0.04], end: [0, 0.05, 0.04], radius: 0.04}
  - {part: tool, link: 6, start: [0, -0.045, 0.09], end: [0, 0.045, 0.09], radius: 0.025}
  - {part: tool, link: 6, start: [0, -0.05, 0.125], end: [0, 0.05, 0.125], radius: 0.018}
simulated_bases:
  left_arm: {xyz: [0, 0.47, 0], rpy: [0, 0, -1.5707963]}
  right_arm: {xyz: [0, -0.47, 0], rpy: [0, 0, 1.5707963]}
