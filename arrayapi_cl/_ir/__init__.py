"""What instructions and fusion groups compute."""
