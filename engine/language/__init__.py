"""The shape language: parses `.shapes` text and compiles it to answer-set rules."""
