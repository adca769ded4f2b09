"""One module or package to a page. Each lists its lessons in `LESSONS`."""
