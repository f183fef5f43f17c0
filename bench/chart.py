"""Draws a race as a bar chart. Needs Matplotlib."""

import matplotlib.pyplot as plt


def draw(title: str, names: list[str], ratios: list[float], path: str) -> None:
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "dungeon_fast", "font.size": 10}
    figure, axes = plt.subplots(figsize=(7, 1.2 + 0.3 * len(names)), layout="constrained")
    colours = ["#2563eb" if ratio >= 1 else "#c2410c" for ratio in ratios]
    axes.barh(names, [ratio - 1 for ratio in ratios], left=1, color=colours, height=0.6)
    for row, ratio in enumerate(ratios):
        axes.text(1.02, row, f"{ratio:.2f}", transform=axes.get_yaxis_transform(), va="center")
    axes.axvline(1, color="grey", linewidth=1)
    axes.set(xscale="log", xlabel="times as fast as the rival")
    figure.suptitle(title, fontsize=10)
    axes.set_xticks([0.5, 1, 2, 5, 10, 20, 50], ["0.5", "1", "2", "5", "10", "20", "50"])
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})
