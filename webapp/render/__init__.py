"""Values as text, HTML, MathML, LaTeX, JSON and CSV. Renderers know types, never algorithms."""
