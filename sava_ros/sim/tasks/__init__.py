"""What counts as done in each scene, and a scripted expert that does it."""
