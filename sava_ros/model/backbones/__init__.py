"""What turns frames into tokens: small CNNs, or frozen pretrained networks."""
