"""What the pooling operators share: windows, the short form, the tile search, schedules and pictures."""
