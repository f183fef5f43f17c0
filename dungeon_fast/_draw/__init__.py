"""Turns a grid and its route into a picture: SVG, or text for a terminal."""
