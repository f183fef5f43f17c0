"""What every layer shares: shapes, moves, the plain layout and the error for bad text."""
