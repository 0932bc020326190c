package host

func thisSystem() (system System, ignoresCase func(dir string) bool) { return Linux, nil }
