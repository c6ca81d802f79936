"""The animation: axes fuse, a small input is stretched, and some of it is read again."""
