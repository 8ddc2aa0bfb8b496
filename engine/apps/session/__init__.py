"""What the TUI and the pad share: domains, open pages, corrections, undo and teaching."""
