"""“Why is my answer different?” A verdict is given only on what was surely understood."""
