import os

os.environ.pop("WORKINGS_DATABASE_URL", None)  # no benchmark may write to a real site
