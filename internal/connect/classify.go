package connect

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// Connect has no error codes of its own, so its answers are told apart by
// status and message. The first match wins, and no match means permanent.
var connectAnswers = []struct {
	status  int // 0 for any
	message *regexp.Regexp
	kind    error
	retry   retryClass
}{
	{404, regexp.MustCompile(`^Status for connector `), ErrNoStatus, retryNever},
	{404, regexp.MustCompile(`^Connector .+ not found$`), ErrNotFound, retryNever},
	{404, regexp.MustCompile(`^Logger .+ not found`), errNoLogger, retryNever},
	{404, regexp.MustCompile(`^No status found`), ErrNoStatus, retryNever},
	{404, regexp.MustCompile(`^HTTP 404 Not Found$`), errNoRoute, retryNever},
	{0, regexp.MustCompile(`^Unknown connector`), ErrUnknownConnector, retryNever},
	{0, regexp.MustCompile(`Failed to find any class that implements (interface )?[\w.]*Connector |^Unknown plugin`), ErrUnknownPlugin, retryNever},
	{409, regexp.MustCompile(`already exists`), ErrAlreadyExists, retryNever},
	{409, regexp.MustCompile(`conflicting operation`), errNotLeader, retryNotApplied},
	{409, regexp.MustCompile(`no known leader URL`), ErrNotForwarded, retryNotApplied},
	{409, regexp.MustCompile(``), nil, retryNotApplied},
	{500, regexp.MustCompile(`^Failed to transition`), ErrStoredButFailed, retryNever},
	{500, regexp.MustCompile(`rebalance is expected|haven't stopped completely|^Failed to read to end of config topic`), nil, retryNotApplied},
	{500, regexp.MustCompile(`Worker is shutting down|Request scope has been already shut down|^Request (timed out|interrupted)|^Worker was unable to handle this request`), nil, retryUnsure},
	{500, regexp.MustCompile(`trying to forward`), ErrNotForwarded, retryUnsure},
	{500, regexp.MustCompile(`Error writing connector configuration to Kafka`), errConfigNotWritten, retryUnsure},
	{500, regexp.MustCompile(`Error (writing|removing) .+ (to|from) Kafka|Failed to write to config topic|read to end of config log`), nil, retryUnsure},
	{500, regexp.MustCompile(`while attempting to modify offsets`), nil, retryUnsure},
	{503, regexp.MustCompile(`^Worker is still starting`), nil, retryNotApplied},
}

// replyError classifies a reply that is not a success.
func replyError(resp *http.Response, body []byte) *Error {
	e := &Error{StatusCode: resp.StatusCode}
	var answer struct {
		Code    int    `json:"error_code"`
		Status  string `json:"status"` // only in the answers of /health
		Message string `json:"message"`
	}
	e.notFromConnect = json.Unmarshal(body, &answer) != nil ||
		(answer.Code == 0 && answer.Status != "starting" && answer.Status != "unhealthy")
	e.Message, _, _ = strings.Cut(answer.Message, "\nYou can also find the above list of errors")
	if e.Message == "" {
		e.Message = http.StatusText(resp.StatusCode)
	}

	switch resp.StatusCode {
	case http.StatusProxyAuthRequired:
		e.kind, e.Message = ErrAccess, proxyWantsCredentials
		return e
	case http.StatusUnauthorized:
		e.kind, e.Message = ErrAccess, "the credentials are missing or were refused. Check basic_auth_username and basic_auth_password, bearer_token, oauth2 or headers"
		return e
	case http.StatusForbidden:
		e.kind, e.Message = ErrForbidden, e.Message+". Check what these credentials are allowed to do"
		return e
	case http.StatusTooManyRequests:
		e.retry = retryNotApplied
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		e.retry = retryUnsure
	}
	if e.notFromConnect {
		explainOtherServer(e, resp, body)
		return e
	}
	// A read can trip over a concurrent write inside the worker, whose exception has no message.
	if e.StatusCode == http.StatusInternalServerError && answer.Message == "" && resp.Request.Method == http.MethodGet {
		e.retry = retryBriefly
	}
	for _, known := range connectAnswers {
		if (known.status == 0 || known.status == e.StatusCode) && known.message.MatchString(e.Message) {
			e.kind, e.retry = known.kind, known.retry
			break
		}
	}
	return e
}

// explainOtherServer describes a reply from Jetty or a gateway without quoting its page.
func explainOtherServer(e *Error, resp *http.Response, body []byte) {
	switch location, err := resp.Location(); {
	case err == nil && e.StatusCode < http.StatusBadRequest:
		e.kind = ErrAccess
		e.Message = fmt.Sprintf("redirected to %s://%s%s, and credentials are sent to configured addresses only. "+
			"If that is a login page, set credentials; otherwise put that address in url", location.Scheme, location.Host, location.Path)
	case isCutShort(body):
		e.retry, e.Message = retryUnsure, cutShort
	case e.StatusCode == http.StatusNotFound:
		// A starting worker answers so on every path.
		e.kind, e.retry = ErrUnreachable, retryNotApplied
		e.Message = "the answer is not from Kafka Connect: the worker is starting, or the URL or its path prefix is wrong"
	case bytes.Contains(body, []byte("Invalid SNI")):
		e.kind, e.Message = ErrAccess, "Invalid SNI: the worker refuses a host name that is not in its certificate. Use one that is"
	case e.StatusCode == http.StatusBadRequest && bytes.Contains(body, []byte("HTTPS")):
		e.kind, e.Message = ErrAccess, "the server does not speak plain HTTP. Use https:// in the URL"
	case e.StatusCode == http.StatusInternalServerError:
		// Jetty answers so in the moments before a stopping worker closes its port, and for good if a plugin cannot link.
		e.retry = retryBriefly
		if len(body) == 0 {
			e.Message = "the worker gave no reason, which usually means that the plugin was built for another Kafka version. See the worker's log"
		}
	}
}

// decodeError classifies a success whose body is not what was asked for.
func decodeError(resp *http.Response, body []byte) *Error {
	if len(body) == 0 || isCutShort(body) {
		return &Error{StatusCode: resp.StatusCode, Message: cutShort, retry: retryUnsure, notFromConnect: true}
	}
	const message = "the answer is a login page or something else that is not Kafka Connect's JSON. Check url and the credentials"
	return &Error{StatusCode: resp.StatusCode, Message: message, kind: ErrAccess, notFromConnect: true}
}

const cutShort = "the reply was cut short"

func isCutShort(body []byte) bool {
	text := bytes.TrimSpace(body)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && !json.Valid(text)
}

// transportError classifies a request that got no complete reply.
func transportError(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return transportError(wrapped.Err)
	}
	e := &Error{Message: err.Error(), kind: ErrAccess, notFromConnect: true}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	tooLarge, _ := errors.AsType[*http.MaxBytesError](err)
	op, _ := errors.AsType[*net.OpError](err)
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case untrusted:
		e.Message += ". Set tls_root_ca_file or tls_root_ca_pem to the CA that signed the server's certificate, and use a host name that is in it"
	case op != nil && op.Op == "remote error":
		e.Message += ". The server refused the TLS handshake; if it wants a client certificate, check tls_auth_crt and tls_auth_key"
	case errors.Is(err, http.ErrSchemeMismatch):
		e.Message = "the server speaks plain HTTP. Use http:// in the URL"
	case strings.Contains(e.Message, "malformed HTTP"):
		e.Message = "the server does not speak plain HTTP. Check the port, or use https:// in the URL"
	case strings.Contains(e.Message, "invalid header field"):
		e.Message += ". Look for a line break or another control character in headers or bearer_token"
	case tooLarge != nil:
		e.kind, e.Message = nil, fmt.Sprintf("the reply is over the limit of %d MiB", tooLarge.Limit>>20)
	case op != nil && (op.Op == "dial" || op.Op == "proxyconnect"):
		e.kind, e.retry = ErrUnreachable, retryNotApplied
	case timeout != nil && timeout.Timeout():
		e.kind, e.retry, e.Message = ErrUnreachable, retryUnsure, "no reply came within request_timeout"
	default:
		e.kind, e.retry, e.Message = ErrUnreachable, retryUnsure, "the connection was dropped: "+e.Message
	}
	return e
}
