package trace

import "shellfirm/internal/effect"

func (t *tracer) followTask(*effect.Step) {}
