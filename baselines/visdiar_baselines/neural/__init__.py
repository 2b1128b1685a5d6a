"""LR-ASD (Liao et al., IJCV 2025), and the systems that are built on it."""
