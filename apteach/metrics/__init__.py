"""Average precision (AP), and the metrics and statistics built on it. Start with `ranking`."""
