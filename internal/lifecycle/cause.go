package lifecycle

import (
	"regexp"
	"strings"
)

// A long cause loses its middle: some plugins give their whole position first, and the reason last.
const maxCauseLength = 600

var (
	stackLine = regexp.MustCompile(`^\s+(at [^\s\[]|\.\.\. \d+ (more|common))|^\s+Suppressed: `)
	// exceptionHead is the start of a line that names an exception, up to its message.
	exceptionHead = regexp.MustCompile(`^(\s*(Caused by|Suppressed): )?[\w$]+(\.[\w$]+)+`)
)

// RootCause returns the innermost cause of a Java stack trace on one line.
// Redact the trace first: a secret that is cut or joined can no longer be found.
func RootCause(trace string) string {
	// Causes of suppressed exceptions are indented, so they do not match.
	if _, cause, found := strings.CutLast(trace, "\nCaused by: "); found {
		trace = cause
	}
	var words []string
	for line := range strings.Lines(trace) {
		if stackLine.MatchString(line) {
			break
		}
		words = append(words, strings.Fields(line)...)
	}
	cause := []rune(strings.Join(words, " "))
	if len(cause) > maxCauseLength {
		return string(cause[:maxCauseLength/2]) + "…" + string(cause[len(cause)-maxCauseLength/2:])
	}
	return string(cause)
}

// withoutMessages keeps only the exception classes and frames of a trace.
func withoutMessages(trace string) string {
	var b strings.Builder
	for line := range strings.Lines(trace) {
		head := exceptionHead.FindString(line)
		switch {
		case head != "" && (b.Len() == 0 || strings.Contains(head, ": ")):
			b.WriteString(head + " (message withheld, as it may show a value from a config provider; see the worker's log)\n")
		case stackLine.MatchString(line):
			b.WriteString(line)
		}
	}
	return b.String()
}
