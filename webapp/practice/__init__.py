"""Practice sheets: word problems that the site's own lessons solve and check."""
