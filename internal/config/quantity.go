package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// size is a number of bytes, written as "256 MB" or "2GiB".
type size int64

// UnmarshalText reads a unit in any letter case.
func (s *size) UnmarshalText(text []byte) error {
	bytes, ok := quantity(string(text), map[string]float64{
		"": 1, "b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9, "t": 1e12, "tb": 1e12,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	})
	if !ok {
		return fmt.Errorf("%q is no size: use a number and a unit, such as 256 MB", text)
	}
	*s = size(bytes)
	return nil
}

// Duration is a length of time, written as "90s", "15m", "12h" or "7 days".
type Duration time.Duration

const day = 24 * time.Hour

// UnmarshalText reads a unit in any letter case.
func (d *Duration) UnmarshalText(text []byte) error {
	units := map[string]float64{}
	for unit, names := range map[time.Duration]string{
		time.Millisecond: "ms", time.Second: "s sec second seconds", time.Minute: "m min minute minutes",
		time.Hour: "h hour hours", day: "d day days", 7 * day: "w week weeks",
	} {
		for name := range strings.FieldsSeq(names) {
			units[name] = float64(unit)
		}
	}
	length, ok := quantity(string(text), units)
	if !ok || length == 0 {
		return fmt.Errorf("%q is no length of time: use a number above 0 and a unit, such as 30s, 15m, 12h or 7d", text)
	}
	*d = Duration(length)
	return nil
}

func (d Duration) String() string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}, {time.Second, "s"}} {
		if time.Duration(d)%unit.length == 0 {
			return fmt.Sprintf("%d%s", time.Duration(d)/unit.length, unit.name)
		}
	}
	return fmt.Sprintf("%dms", time.Duration(d).Milliseconds())
}

func quantity(text string, units map[string]float64) (int64, bool) {
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(text[:len(text)-len(unit)], 64)
	factor, known := units[strings.ToLower(strings.TrimSpace(unit))]
	return int64(number * factor), err == nil && known && number*factor < math.MaxInt64/4
}
