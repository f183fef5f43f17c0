"""The functions that read text: dungeons, and the MovingAI benchmarks."""
