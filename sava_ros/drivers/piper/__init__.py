"""An AgileX Piper or Piper-X, through piper_sdk."""
