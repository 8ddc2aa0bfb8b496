"""The pad: a drawing surface in the browser, and its HTTP server."""
