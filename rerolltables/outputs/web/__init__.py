"""Every HTML template, script and style sheet, and the function that renders them."""
