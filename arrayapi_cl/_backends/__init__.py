"""From a fusion group to kernels. `cpu` and `gpu` choose the loops; the rest is common to both."""
