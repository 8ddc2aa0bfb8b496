"""Domain-independent grouping of ink (Cates 2009, section 3.2)."""
