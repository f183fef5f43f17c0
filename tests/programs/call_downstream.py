"""Calls examples/downstream.pyx, built in a given folder, on pickled cases from stdin."""

import pickle
import sys

sys.path.insert(0, sys.argv[1])

import downstream

print([getattr(downstream, sys.argv[2])(*case) for case in pickle.load(sys.stdin.buffer)])
