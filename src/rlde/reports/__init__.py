"""HTML, LaTeX, CSV and figures."""
