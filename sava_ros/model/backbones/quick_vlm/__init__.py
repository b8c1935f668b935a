"""A frozen vision-language model for the control loop: transformers' weights, with fixed shapes and fewer kernels.

Nothing here waits for the device or depends on the instruction's length, so one CUDA graph serves every trial.
"""
