"""Values as HTML, MathML, links, JSON and CSV. Renderers know types, never algorithms."""
