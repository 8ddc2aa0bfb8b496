"""Per-label credibility of each recognizer (Cates 2009, chapter 4)."""
