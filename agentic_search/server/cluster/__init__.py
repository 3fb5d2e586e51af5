"""What a worker adds to Aegra, so that it keeps the single server's promises."""
