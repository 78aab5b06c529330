package connect

import (
	"errors"
	"net/http"
	"testing"
)

func TestClassification(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		answer http.HandlerFunc
		kind   error
		retry  retryClass
		text   string
	}{
		"list of errors":      {refusal(400, "1 error(s):\nno host\nYou can also find the above list of errors at the endpoint"), nil, retryNever, "no host"},
		"name taken":          {refusal(409, "Connector orders already exists"), ErrAlreadyExists, retryNever, "HTTP 409: Connector orders already exists"},
		"stale configuration": {refusal(409, "Cannot complete request momentarily due to stale configuration (typically caused by a concurrent config change)"), nil, retryNotApplied, ""},
		"no leader":           {refusal(409, "Cannot complete request momentarily due to no known leader URL, likely because a rebalance was underway."), ErrNotForwarded, retryNotApplied, ""},
		"not the leader":      {notLeader, errNotLeader, retryNotApplied, ""},
		"rebalance expected":  {rebalancing, nil, retryNotApplied, ""},
		"behind the topic":    {refusal(500, "Failed to read to end of config topic before modifying connector offsets"), nil, retryNotApplied, ""},
		"tasks not stopped":   {refusal(500, "Failed to alter consumer group offsets for connector a either because its tasks haven't stopped completely yet"), nil, retryNotApplied, ""},
		"starting":            {starting, nil, retryNotApplied, "still starting"},

		"half an error": {func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"error_code":500,"mess`, http.StatusInternalServerError)
		}, nil, retryUnsure, "cut short"},
		"shutting down":     {refusal(500, "Worker is shutting down"), nil, retryUnsure, ""},
		"timed out":         {refusal(500, "Request timed out. The worker is currently ensuring membership in the cluster"), nil, retryUnsure, ""},
		"interrupted":       {refusal(500, "Request interrupted"), nil, retryUnsure, ""},
		"writing config":    {refusal(500, "Error writing connector configuration to Kafka"), errConfigNotWritten, retryUnsure, ""},
		"writing state":     {refusal(500, "Error writing target state to Kafka"), nil, retryUnsure, ""},
		"removing":          {refusal(500, "Error removing connector configuration from Kafka"), nil, retryUnsure, ""},
		"fenced":            {refusal(500, "Failed to write to config topic; this may be due to a transient error and the request can be safely retried"), nil, retryUnsure, ""},
		"reading the log":   {refusal(500, "Error trying to read to end of config log"), nil, retryUnsure, ""},
		"server stopping":   {refusal(500, "jakarta.servlet.ServletException: java.lang.IllegalStateException: Request scope has been already shut down."), nil, retryUnsure, ""},
		"forwarding":        {refusal(500, "IO Error trying to forward REST request: java.net.ConnectException: Connection refused"), ErrNotForwarded, retryUnsure, ""},
		"offsets timed out": {refusal(500, "Timed out while attempting to modify offsets for source connector a"), nil, retryUnsure, ""},
		"unhealthy":         {answer(500, `{"status":"unhealthy","message":"Worker was unable to handle this request and may be unable to handle other requests."}`), nil, retryUnsure, ""},

		"invalid config":          {refusal(400, "Connector configuration is invalid and contains the following 1 error(s):\nRequest timed out"), nil, retryNever, "is invalid"},
		"unknown class":           {refusal(500, "Failed to find any class that implements Connector and which name matches X"), ErrUnknownPlugin, retryNever, ""},
		"unknown class from 4.1":  {refusal(400, "Connector configuration is invalid:\nFailed to find any class that implements Connector and which name matches X"), ErrUnknownPlugin, retryNever, ""},
		"unknown converter":       {refusal(500, "Failed to find any class that implements Converter and which name matches X"), nil, retryNever, "Converter"},
		"unknown plugin":          {refusal(404, "Unknown plugin X."), ErrUnknownPlugin, retryNever, ""},
		"no topics":               {refusal(500, "Must configure one of topics or topics.regex"), nil, retryNever, ""},
		"a plugin cannot write":   {refusal(500, "Error writing to /var/spool/out"), nil, retryNever, ""},
		"a provider timed out":    {refusal(500, "Could not read from Vault: Request timed out"), nil, retryNever, ""},
		"no message":              {answer(500, `{"error_code":500,"message":null}`), nil, retryBriefly, "Internal Server Error"},
		"standalone failed start": {refusal(500, "Failed to transition connector orders to state STARTED"), ErrStoredButFailed, retryNever, ""},
		"not stopped":             {refusal(400, "Connectors must be in the STOPPED state before their offsets can be modified."), nil, retryNever, ""},

		"absent":            {notFound, ErrNotFound, retryNever, ""},
		"no status":         {refusal(404, "No status found for connector orders"), ErrNoStatus, retryNever, ""},
		"no restart plan":   {refusal(404, "Status for connector orders not found"), ErrNoStatus, retryNever, ""},
		"unknown connector": {refusal(404, "Unknown connector: orders"), ErrUnknownConnector, retryNever, ""},
		"unknown task":      {refusal(404, "Task orders-7 not found"), nil, retryNever, ""},
		"no route":          {noRoute, errNoRoute, retryNever, ""},
		"HTML 404":          {htmlMissing, ErrUnreachable, retryNotApplied, "path prefix"},
		"a gateway's 404":   {answer(404, `{"message":"Connector orders not found"}`), ErrUnreachable, retryNotApplied, ""},

		"basic auth":        {answer(401, "User cannot access the resource.", "Content-Type", "application/json"), ErrAccess, retryNever, "basic_auth_username"},
		"proxy auth":        {answer(407, jettyPage), ErrAccess, retryNever, "HTTPS_PROXY"},
		"forbidden":         {answer(403, jettyPage), ErrForbidden, retryNever, "allowed to do"},
		"login page":        {answer(200, jettyPage), ErrAccess, retryNever, "login page"},
		"other JSON":        {answer(200, `["a"]`), ErrAccess, retryNever, "not Kafka Connect's JSON"},
		"null":              {answer(200, "null\n"), ErrAccess, retryNever, "not Kafka Connect's JSON"},
		"invalid SNI":       {answer(400, "<html>Invalid SNI</html>"), ErrAccess, retryNever, "certificate"},
		"HTTP to HTTPS":     {answer(400, "<html>The plain HTTP request was sent to HTTPS port</html>"), ErrAccess, retryNever, "https://"},
		"plugin won't link": {answer(500, ""), nil, retryBriefly, "another Kafka version"},
		"HTML 500":          {answer(500, jettyPage), nil, retryBriefly, "Internal Server Error"},
		"Jetty stopping":    {stopping, nil, retryBriefly, "Internal Server Error"},

		"429":               {answer(429, jettyPage), nil, retryNotApplied, "Too Many Requests"},
		"502":               {answer(502, jettyPage), nil, retryUnsure, "Bad Gateway"},
		"503":               {answer(503, jettyPage), nil, retryUnsure, ""},
		"503 with Location": {answer(503, jettyPage, "Location", "/maintenance"), nil, retryUnsure, ""},
		"504":               {answer(504, `{"message":"upstream timed out"}`), nil, retryUnsure, "upstream timed out"},
		"dropped":           {drop, ErrUnreachable, retryUnsure, "dropped"},
		"short body":        {answer(200, `{"name":`, "Content-Length", "100"), ErrUnreachable, retryUnsure, "dropped"},
		"cut JSON":          {answer(200, `{"name":`), nil, retryUnsure, "cut short"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			c, w := scripted(t, script{getOrders: {test.answer}})
			err := c.do(bounded(t), request{method: http.MethodGet, path: "/connectors/orders", reply: &Info{}, noRetry: true})
			failure, ok := errors.AsType[*Error](err)
			if !ok {
				t.Fatalf("got %v, want an *Error", err)
			}
			if !errors.Is(failure.kind, test.kind) || failure.retry != test.retry {
				t.Errorf("got kind %v and retry %d, want %v and %d", failure.kind, failure.retry, test.kind, test.retry)
			}
			expectText(t, err, "GET "+w.URL+"/connectors/orders", test.text)
		})
	}
}
