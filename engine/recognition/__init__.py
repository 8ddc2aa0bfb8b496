"""Layer 7: the recognition pipeline, incremental updates, corrections, nets and faults."""
