"""The demo's report: its trials side by side, and the estimated shift beside the true one."""
