package lifecycle

import (
	"fmt"
	"testing"
)

var someLevels = logLevels{"root": "INFO", "a": "WARN", "a.b": "WARN", "a.b.c": "ERROR", "a.b.c.D": "ERROR", "a.x.Y": "TRACE", "ab": "OFF"}

func TestLogLevels(t *testing.T) {
	for name, want := range map[string]struct{ effective, own string }{
		"root":      {"INFO", "INFO"},
		"a":         {"WARN", "WARN"},
		"a.b":       {"WARN", ""},
		"a.b.c.new": {"ERROR", ""},
		"a.x":       {"WARN", ""},
		"abc":       {"INFO", ""},
	} {
		expectText(t, "level of "+name, someLevels.effective(name), want.effective)
		expectText(t, "own level of "+name, someLevels.own(name), want.own)
	}
}

func TestLoggersBelowKeepALevelOfTheirOwn(t *testing.T) {
	for name, want := range map[string]string{
		"root":  "[{root DEBUG} {a WARN} {a.b.c ERROR} {a.x.Y TRACE} {ab OFF}]",
		"a":     "[{a DEBUG} {a.b.c ERROR} {a.x.Y TRACE}]",
		"a.b.c": "[{a.b.c DEBUG}]",
		"new":   "[{new DEBUG}]",
	} {
		expectText(t, name, fmt.Sprint(someLevels.settingsFor(name, "DEBUG")), want)
	}
}
