"""Help with writing a domain: starting one, checking it, seeing what it means."""
