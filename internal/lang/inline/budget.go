package inline

const (
	// maxDepth is how deep expressions, and texts inside texts, may nest.
	maxDepth = 200
	// maxCopied is how many bytes of values and texts may be used a second time.
	// It stops the growth of a = a + a.
	maxCopied = 16 << 20
	// overhead is what a part of a string or a member of a list counts for, besides its text.
	overhead = 64
	// callOverhead is what following a call counts for, besides the function's body.
	callOverhead = 512
)

// Limit is a bound on the work of reading a text.
type Limit struct {
	What string
	Max  int
}

// budget keeps the work linear in the text. Once it is exceeded, reading stops.
type budget struct {
	depth, copied int
	exceeded      *Limit
}

// spend counts bytes that are used once more, and reports whether reading may go on.
func (b *budget) spend(bytes int) bool {
	b.copied += bytes
	switch {
	case b.exceeded != nil:
	case b.depth > maxDepth:
		b.exceeded = &Limit{"levels of nesting in inline code", maxDepth}
	case b.copied > maxCopied:
		b.exceeded = &Limit{"bytes reused in inline code", maxCopied}
	}
	return b.exceeded == nil
}

// close adds the effect that reports an exceeded limit.
func (b *budget) close(effects []Effect) []Effect {
	if b.exceeded != nil {
		return append(effects, Effect{Limit: b.exceeded})
	}
	return effects
}
