"""The addresses of the site: Flask routes, which join the layers below to templates."""
