"""The pages that upload, list, share, change and explore tables."""
