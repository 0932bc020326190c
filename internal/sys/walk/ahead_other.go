//go:build !linux || !(amd64 || arm64)

package walk

// statAhead leaves every file to [Entry.Stat], on a platform where the gain is not measured.
func (l *Listing) statAhead() {}
