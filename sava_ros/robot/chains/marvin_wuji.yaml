# A Marvin M6 4.0, from the modified DH table and the wrist coefficients in Tianji's ccs_m6_40.MvKDCfg (Apache-2.0).
# The capsules are our own estimates; the tool is a Wuji hand with its fingers spread, on the flange.
joints:
  - {xyz: [0, 0, 0.1745]}
  - {rpy: [1.5707963, 0, 0]}
  - {xyz: [0, 0.287, 0], rpy: [-1.5707963, 0, 0]}
  - {xyz: [0.018, 0, 0], rpy: [-1.5707963, 0, 3.1415927]}
  - {xyz: [0.018, -0.314, 0], rpy: [-1.5707963, 0, 3.1415927]}
  - {rpy: [1.5707963, -1.5707963, 0]}
  - {rpy: [1.5707963, -1.5707963, 0]}
capsules:
  - {part: upper arm, link: 2, start: [0, 0.07, 0], end: [0, 0.287, 0], radius: 0.07}
  - {part: forearm, link: 4, start: [0, 0, 0], end: [0.018, -0.314, 0], radius: 0.065}
  - {part: wrist, link: 7, start: [0, -0.03, 0], end: [0, -0.08, 0], radius: 0.055}
  - {part: tool, link: 7, start: [0, -0.16, 0], end: [0, -0.23, 0], radius: 0.1}
wrist_coupling: {slope: 1.025, limit: 1.9285}
simulated_bases:
  left_arm: {xyz: [-0.52, 0.026, 0.42], rpy: [-1.5707963, 0, 0]}
  right_arm: {xyz: [-0.52, -0.026, 0.42], rpy: [1.5707963, 0, 0]}
