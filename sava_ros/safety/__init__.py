"""What stands between any commander and the motors."""
