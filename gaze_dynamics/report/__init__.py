"""Drawing, figures and the HTML report."""
