package audit

// maskedCommand masks the command again for display, because the Rust
// shellfirm wrote secrets to the log as they were typed.
func (e Event) maskedCommand() string { return mask(e.Command) }
