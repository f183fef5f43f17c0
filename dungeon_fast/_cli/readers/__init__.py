"""A reader for each kind of file that is not dungeon text. Each makes a Board or a Raster."""
