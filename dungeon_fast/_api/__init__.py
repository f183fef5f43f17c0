"""The public functions and classes, and the checks of their arguments."""
