package git

// keepAccessTime has no counterpart on macOS.
const keepAccessTime = 0
