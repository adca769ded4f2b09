"""The mark of a `Dataset` whose rows are in another database."""

from webapp.datasets.dataset import Dataset


class LiveDataset(Dataset):
    """For callers that ask `isinstance`. It says no more than `is_external`."""
