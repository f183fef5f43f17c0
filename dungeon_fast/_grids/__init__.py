"""The three classes of grid, their batches and stacks, and their arguments. All need NumPy."""
