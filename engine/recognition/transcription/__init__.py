"""Transcription of handwritten text, guided by the domain and by the rest of the page."""
