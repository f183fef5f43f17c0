"""The dungeon-fast command. It uses only the package's public names, `_text` and `_draw`.

main.py picks a reader by a file's suffix. Dungeon text goes to report.py in whole runs. Any other
reader gives an array, in which readings.py finds the open cells, and mazes.py makes a public grid.
"""
