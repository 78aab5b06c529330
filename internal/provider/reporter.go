package provider

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

const (
	// Terraform folds warnings that share a summary into one. The first few of
	// a kind name their connector, so that they show; the rest are folded.
	// It cannot fold errors, so only the first few of a kind give advice.
	maxInFull       = 5
	maxDetailLength = 4000
)

// reporter is the only way from a worker's text to the user. It redacts all that passes.
type reporter struct {
	session    *session
	name       string
	diags      *diag.Diagnostics
	redactor   *connectorconfig.Redactor
	progress   func(string)
	errorsOnly bool
}

// report returns a reporter for the named connector, or for the cluster if name is empty.
func (s *session) report(name string, diags *diag.Diagnostics) *reporter {
	r := &reporter{session: s, name: name, diags: diags, redactor: &connectorconfig.Redactor{}}
	if s.cluster != nil {
		r.redactor = s.cluster.Redactor(name)
	}
	return r
}

func (r *reporter) connector() *lifecycle.Connector {
	return r.session.cluster.Connector(r.name, r)
}

// Warn implements lifecycle.Observer.
func (r *reporter) Warn(summary, detail string) {
	r.add(diag.SeverityWarning, path.Empty(), summary, detail)
}

// Progress implements lifecycle.Observer.
func (r *reporter) Progress(message string) {
	if r.progress != nil {
		r.progress(r.redactor.Redact(message))
	}
}

// fail reports err, followed by the way out if there is a known one.
func (r *reporter) fail(summary string, err error, advice ...string) {
	detail := sentence(err.Error())
	switch {
	case errors.Is(err, connect.ErrNotFound):
		advice = append(advice, "The connector does not exist. Check its name; if it has just been deleted, plan again.")
	case errors.Is(err, context.DeadlineExceeded):
		advice = append(advice, "If it only needs longer, raise the limit in the timeouts block.")
	}
	if !r.session.isAmongFirst(summary, maxInFull) {
		advice = nil
	}
	r.add(diag.SeverityError, path.Empty(), summary, strings.Join(append([]string{detail}, advice...), "\n\n"))
}

// check reports err if there is one, and returns whether all is well.
func (r *reporter) check(summary string, err error, advice ...string) bool {
	if err != nil {
		r.fail(summary, err, advice...)
	}
	return err == nil
}

// failRefresh says nothing that has been said of another resource: one error
// stops a plan, and a cluster that is down would give one for each.
func (r *reporter) failRefresh(err error) {
	if !r.session.refreshed.Load() || r.session.isAmongFirst(err.Error(), 1) {
		r.fail("Cannot read connector", err)
	}
}

// warnInFull is for a detail that is of use only whole, such as HCL to paste.
func (r *reporter) warnInFull(summary, detail string) {
	r.addUpTo(math.MaxInt, diag.SeverityWarning, path.Empty(), summary, detail)
}

func (r *reporter) add(severity diag.Severity, at path.Path, summary, detail string) {
	r.addUpTo(maxDetailLength, severity, at, summary, detail)
}

func (r *reporter) addUpTo(maxLength int, severity diag.Severity, at path.Path, summary, detail string) {
	if r.errorsOnly && severity == diag.SeverityWarning {
		return
	}
	// A cluster that never answered is explained once. Terraform wants an error from each resource all the same.
	if silence := connect.ErrNeverAnswered.Error(); strings.Contains(detail, silence) && !r.session.isAmongFirst(silence+severity.String(), 1) {
		if severity == diag.SeverityWarning {
			return
		}
		summary, detail = summary+", as the cluster does not answer", ""
	}
	detail = r.redactor.Redact(detail)
	if len(detail) > maxLength {
		detail = strings.ToValidUTF8(detail[:maxLength], "") + "…"
	}
	if r.name != "" && (severity == diag.SeverityError || r.session.isAmongFirst(summary, maxInFull)) {
		summary += ": " + r.name
	}
	var d diag.Diagnostic = diag.NewErrorDiagnostic(summary, detail)
	if severity == diag.SeverityWarning {
		d = diag.NewWarningDiagnostic(summary, detail)
	}
	if !at.Equal(path.Empty()) {
		d = diag.WithPath(at, d)
	}
	r.diags.Append(d)
}

// isAmongFirst counts a message, and reports whether it has now been counted at most limit times.
func (s *session) isAmongFirst(message string, limit int64) bool {
	stored, _ := s.messageCounts.LoadOrStore(message, &atomic.Int64{})
	count, _ := stored.(*atomic.Int64)
	return count.Add(1) <= limit
}

func (r *reporter) warnf(summary, format string, args ...any) {
	r.Warn(summary, fmt.Sprintf(format, args...))
}

// sentence turns the text of a Go error into prose. It leaves the capital off a first word that is a name.
func sentence(text string) string {
	text = strings.TrimSpace(text)
	word, _, _ := strings.Cut(text, " ")
	if first, size := utf8.DecodeRuneInString(text); !strings.ContainsAny(word, "_.") {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if !strings.HasSuffix(text, ".") && !strings.Contains(text, "\n") && !strings.Contains(text, " failed on ") {
		text += "."
	}
	return text
}
