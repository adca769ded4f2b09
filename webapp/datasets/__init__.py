"""People’s own tables: where they are kept, who may see them, and the pages that manage them."""
